import { join } from "node:path";
import { CLI, run, scratchDirectory } from "../measure.ts";

/** A scratch clone of the repository's default branch, with the config and the map that `init` makes. */
export function setUpCheckout(repository: string): { root: string; home: string } {
  const home = scratchDirectory();
  const root = join(scratchDirectory(), "project");
  run(["git", "clone", "--quiet", "--shared", "--single-branch", repository, root]);
  run([process.execPath, CLI, "init", "--yes", "--host", "claude-code"], { cwd: root, env: { HOME: home } });
  return { root, home };
}
