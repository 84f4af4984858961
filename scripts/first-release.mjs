// Builds the first release from this repository's history, for the test of upgrading from it.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { must, run } from "./workspace.mjs";

const COMMIT = "0cdbbb2";

/** Gives the directory of its checkout, in which `cuecard.tgz` is its package. It is kept for the next run. */
export function buildFirstRelease() {
  const directory = join(homedir(), ".cache", `cuecard-release-${COMMIT}`);
  if (existsSync(join(directory, "cuecard.tgz"))) return directory;
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory, { recursive: true });
  const archive = join(directory, "source.tar");
  must(run("git", ["archive", "--output", archive, COMMIT]));
  must(run("tar", ["-xf", archive], { cwd: directory }));
  must(run(process.execPath, ["scripts/tasks.mjs", "tarball"], { cwd: directory }));
  return directory;
}
