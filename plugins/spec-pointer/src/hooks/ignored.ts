import { existsSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { findWorktree } from "@cuecard/files";
import { fitsPattern } from "../specs/claims.ts";

/**
 * Those of `paths` that git ignores. Starting git costs more than the rest of a hook, so it is asked only about
 * paths that some line of an ignore file could match.
 */
export async function ignoredPaths(root: string, paths: string[]): Promise<Set<string>> {
  const worktree = paths.length > 0 && findWorktree(root);
  if (!worktree) return new Set();
  const above = relative(worktree.root, root).split(sep).filter(Boolean);
  const parts = paths.map((path) => [...above, ...path.split("/")]);
  const files = new Set(excludeFiles(worktree.commonDirectory));
  for (const names of parts) {
    for (let depth = 0; depth < names.length; depth++) {
      files.add([worktree.root, ...names.slice(0, depth), ".gitignore"].join("/"));
    }
  }
  const lines = [...files].flatMap(looseLines);
  const suspects = paths.filter((_, index) => {
    const names = (parts[index] ?? []).map((name) => name.toLowerCase());
    return lines.some((line) => line.every((piece) => names.some((name) => fitsPattern(piece, name))));
  });
  if (suspects.length === 0) return new Set();
  const { askIgnored } = await import("../git.ts");
  return new Set(askIgnored(root, suspects));
}

function read(path: string): string {
  try {
    return existsSync(path) ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

/** The ignore files that lie outside the tree. */
function excludeFiles(commonDirectory: string): string[] {
  const home = process.env.HOME ?? process.env.USERPROFILE ?? "";
  const settings = join(process.env.XDG_CONFIG_HOME || join(home, ".config"), "git");
  const configs = [`${commonDirectory}/config`, `${home}/.gitconfig`, `${settings}/config`];
  const named = configs.flatMap((config) => /^\s*excludesfile\s*=\s*"?([^"\r\n]+)/im.exec(read(config))?.[1] ?? []);
  const expanded = named.map((path) => path.trim().replace(/^~/, () => home));
  return [`${commonDirectory}/info/exclude`, `${settings}/ignore`, ...expanded];
}

/** A file's patterns, split at slashes and loosened so that each matches at least what git would. */
function looseLines(file: string): string[][] {
  const text = read(file)
    .toLowerCase()
    .replace(/\[[^\n/]*\]|[?\\]/g, "*");
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && line[0] !== "#" && line[0] !== "!")
    .map((line) => line.split("/").filter(Boolean));
}
