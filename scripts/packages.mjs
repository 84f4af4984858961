// The workspace's packages.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Each package's `folder` (such as packages/core), absolute `directory` and `manifest`. */
export function workspacePackages(root) {
  return ["packages", "plugins", "apps"]
    .filter((group) => existsSync(join(root, group)))
    .flatMap((group) => readdirSync(join(root, group)).map((name) => `${group}/${name}`))
    .filter((folder) => existsSync(join(root, folder, "package.json")))
    .map((folder) => {
      const directory = join(root, folder);
      return { folder, directory, manifest: JSON.parse(readFileSync(join(directory, "package.json"), "utf8")) };
    });
}

export const publicPackages = (root) => workspacePackages(root).filter(({ manifest }) => !manifest.private);

/** Subpaths that cuecard's own packages share, and that any release may change. */
export const PRIVATE_SUBPATHS = ["./internal", "./install", "./plugin-process", "./schema"];

/** Prints what a check found, and fails the process if it found anything. */
export function conclude(problems, success) {
  console.log(problems.length > 0 ? problems.join("\n") : success);
  if (problems.length > 0) process.exitCode = 1;
}
