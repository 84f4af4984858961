import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** A git checkout, found without starting git. All paths are absolute. */
export interface Worktree {
  root: string;
  /** This worktree's own git directory, which holds its HEAD and index. */
  gitDirectory: string;
  /** The git directory that all the clone's worktrees share. */
  commonDirectory: string;
}

/** The worktree that holds `directory`, if any. */
export function findWorktree(directory: string): Worktree | undefined {
  for (let root = resolve(directory); ; root = dirname(root)) {
    const dotGit = join(root, ".git");
    if (isGitMarker(dotGit)) return describe(root, dotGit);
    if (dirname(root) === root) return undefined;
  }
}

/** git passes over a `.git` directory with no HEAD, such as the empty one that a sandbox may leave. */
function isGitMarker(path: string): boolean {
  return existsSync(path) && (existsSync(join(path, "HEAD")) || statSync(path).isFile());
}

function describe(root: string, dotGit: string): Worktree {
  if (statSync(dotGit).isDirectory()) return { root, gitDirectory: dotGit, commonDirectory: dotGit };
  const gitDirectory = resolve(root, firstLine(dotGit).replace(/^gitdir:\s*/, ""));
  return { root, gitDirectory, commonDirectory: resolve(gitDirectory, firstLine(join(gitDirectory, "commondir"))) };
}

function firstLine(path: string): string {
  try {
    return readFileSync(path, "utf8").split("\n")[0]?.trim() ?? "";
  } catch {
    return "";
  }
}
