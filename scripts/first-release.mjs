// Builds the first release from this repository's history, for the test of upgrading from it.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { must, run } from "./workspace.mjs";

const COMMIT = "0cdbbb2";

/** Gives the directory of its checkout, with its libraries built and its package in `cuecard.tgz`. It is kept. */
export function buildFirstRelease() {
  const directory = join(homedir(), ".cache", `cuecard-release-${COMMIT}`);
  const runTask = (name) => must(run(process.execPath, ["scripts/tasks.mjs", name], { cwd: directory }));
  if (!existsSync(join(directory, "cuecard.tgz"))) {
    unpackSource(directory);
    runTask("tarball");
  }
  const mark = join(directory, "libraries-built");
  if (!existsSync(mark)) {
    runTask("build");
    writeFileSync(mark, "");
  }
  return directory;
}

function unpackSource(directory) {
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory, { recursive: true });
  const archive = join(directory, "source.tar");
  must(run("git", ["archive", "--output", archive, COMMIT]));
  must(run("tar", ["-xf", archive], { cwd: directory }));
}
