import { readFileSync, writeFileSync } from "node:fs";
import { basename, join, posix, resolve } from "node:path";
import { CLI, type Row, run, type Suite, scratchDirectory } from "../measure.ts";

/** A model's labels for a sample of one repository's files. */
interface Sample {
  repository: string;
  commit: string;
  format: string;
  set: "tuning" | "heldOut";
  /** For each file, the folders of the specs that would be a right answer. Empty where no spec covers it. */
  labels: Record<string, string[]>;
}

const SAMPLES = JSON.parse(readFileSync(new URL("../../data/spec-labels.json", import.meta.url), "utf8")) as Sample[];

const SOURCE = /\.(tsx?|jsx?|mjs|cjs|py|rb|java|go|rs|hs|vue|php|svelte|kt|cs|swift|dart|c|cpp|h)$/;
const NOT_OWN = /(^|\/)(\.|node_modules\/|vendor\/|dist\/)|^(specs|openspec)\//;
const FILES_PER_CALL = 500;

/** How many files get a spec, and how often the first is right. `--spec-repos` takes checkouts, joined by commas. */
const suite: Suite = async (options) => {
  const checkouts = options["spec-repos"]?.split(",") ?? [];
  if (checkouts.length > 0) return checkouts.flatMap((checkout) => measure(resolve(checkout)));
  const figure = "not run: give --spec-repos, checkouts of those in packages/bench/data/spec-labels.json or of others";
  return [{ work: "inferred specs", figure }];
};

export default suite;

function measure(checkout: string): Row[] {
  const root = scratchDirectory();
  run(["git", "clone", "--quiet", "--shared", checkout, root]);
  writeFileSync(join(root, "cuecard.yaml"), "version: 1\nplugins:\n  spec-pointer:\n");
  const commit = run(["git", "rev-parse", "HEAD"], { cwd: root }).trim();
  const sample = SAMPLES.find((each) => each.commit === commit);
  const tracked = run(["git", "ls-files", "-z"], { cwd: root }).split("\0");
  const files = tracked.filter((path) => SOURCE.test(path) && !NOT_OWN.test(path));
  const firstSpecs = findFirstSpecs(root, files);

  const setName = sample?.set === "tuning" ? "tuning" : "held out";
  const name = sample ? `${sample.repository} (${sample.format}, ${setName})` : basename(checkout);
  const coverage: Row = {
    work: `${name}: source files with a spec`,
    figure: formatShare(firstSpecs.size, files.length),
    ...(sample?.format === "Spec Kit" && { target: "70%", met: firstSpecs.size >= 0.7 * files.length }),
  };
  if (!sample) return [coverage];

  const answered = Object.entries(sample.labels).filter(([file]) => firstSpecs.has(file));
  const right = answered.filter(([file, labels]) => labels.includes(firstSpecs.get(file) ?? "")).length;
  const precision: Row = {
    work: `${name}: the first spec is right`,
    figure: formatShare(right, answered.length),
    target: "80%",
    met: answered.length > 0 && right >= 0.8 * answered.length,
  };
  return [coverage, precision];
}

/** The folder of the first spec of each file that has one. */
function findFirstSpecs(root: string, files: string[]): Map<string, string> {
  const firstSpecs = new Map<string, string>();
  for (let from = 0; from < files.length; from += FILES_PER_CALL) {
    const paths = files.slice(from, from + FILES_PER_CALL).map((file) => `./${file}`);
    const output = run([process.execPath, CLI, "spec", "of", "--json", ...paths], { cwd: root });
    const answer = JSON.parse(output) as { files: { path: string; specs: { path: string }[] }[] };
    for (const { path, specs } of answer.files) {
      if (specs[0]) firstSpecs.set(path, posix.basename(posix.dirname(specs[0].path)));
    }
  }
  return firstSpecs;
}

function formatShare(part: number, whole: number): string {
  return `${part} of ${whole} (${Math.round((100 * part) / (whole || 1))}%)`;
}
