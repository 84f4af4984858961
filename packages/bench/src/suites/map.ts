import { measureRepository } from "../map/real.ts";
import { measureScale } from "../map/scale.ts";
import type { Row, Suite } from "../measure.ts";

const DEFAULT_FILES = 8000;

/** `--repo A,B` takes real repositories of 2,000 files or more. `--files 100000` is the full size of the generated one. */
const suite: Suite = async ({ repo, files }) => {
  const rows: Row[] = repo
    ? []
    : [{ work: "map init and update on a real repository", figure: "not run: give --repo PATH" }];
  for (const repository of repo?.split(",") ?? []) rows.push(...(await measureRepository(repository)));
  return [...rows, ...(await measureScale(Number(files ?? DEFAULT_FILES)))];
};

export default suite;
