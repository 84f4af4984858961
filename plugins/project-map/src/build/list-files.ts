import type { Environment } from "@cuecard/core";
import { runGit } from "@cuecard/files";
import { inspect } from "../disk.ts";
import { childOf } from "../paths.ts";
import { absolute } from "../store/layout.ts";
import type { Exclusions } from "./exclusions.ts";

export interface Listing {
  /** Sorted. A submodule, or a repository that is not entered, is one path. */
  paths: string[];
  /** The directories below the root that are repositories of their own, and were entered. */
  clones: string[];
}

/** The files that git does not ignore, in the project and in the plain clones that lie inside it. */
export async function listFiles(root: string, env: Environment, exclusions?: Exclusions): Promise<Listing> {
  // A set, because git lists a file in conflict once for each side.
  const paths = new Set<string>();
  const directories = ["."];
  for (const directory of directories) {
    for (const listed of await listRepository(absolute(root, directory), env)) {
      const isUntrackedRepository = listed.endsWith("/");
      const path = childOf(directory, isUntrackedRepository ? listed.slice(0, -1) : listed);
      const verdict = exclusions?.(`${path}/`);
      // A linked worktree has a file for its `.git`, and is a second copy of the project.
      const isClone = isUntrackedRepository && inspect(`${root}/${path}/.git`)?.isDirectory();
      const isWanted = verdict === "included" && inspect(`${root}/${path}`)?.isDirectory();
      if (isWanted || (isClone && verdict !== "excluded")) directories.push(path);
      else paths.add(path);
    }
  }
  return { paths: [...paths].sort(), clones: directories.slice(1) };
}

async function listRepository(cwd: string, env: Environment): Promise<string[]> {
  const { ok, stdout } = await runGit(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd, env });
  // In a submodule that is not checked out, git lists the submodule itself.
  if (stdout === "./\0") return [];
  // git lists nothing, too, in a folder that an enclosing repository ignores.
  return ok && stdout ? stdout.slice(0, -1).split("\0") : (await import("./walk.ts")).walk(cwd);
}
