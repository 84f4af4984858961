import { dirname, join } from "node:path";
import { findWorktree, readTextFile, relativePath } from "@cuecard/files";
import ignore from "ignore";

const SETTING = /^("[^"]+"|[^\s#]\S*)\s(?:.*\s)?([-!]?)(?:linguist|gitlab)-generated(?:=(\S+))?(?:\s|$)/;

/**
 * What git's attributes say of whether a file is generated; undefined where they are silent.
 * The files are read here, since starting git for each edit would cost more than all the rest of a hook.
 */
export function readGeneratedAttribute(path: string, root: string): boolean | undefined {
  const absolute = join(root, path);
  for (const { file, directory } of listAttributeFiles(absolute, root)) {
    const lines = readAttributes(file).filter((line) => line.includes("-generated"));
    for (const line of lines.toReversed()) {
      const [, pattern, sign, value] = SETTING.exec(line.trim()) ?? [];
      if (pattern === undefined || !matches(pattern, relativePath(directory, absolute))) continue;
      return sign === "!" ? undefined : sign === "" && value !== "false";
    }
  }
  return undefined;
}

/** The files that may hold a path's attributes, strongest first, each with the directory that its patterns start at. */
function listAttributeFiles(path: string, root: string): { file: string; directory: string }[] {
  const worktree = findWorktree(root);
  const top = worktree?.root ?? root;
  const files = worktree ? [{ file: join(worktree.commonDirectory, "info", "attributes"), directory: top }] : [];
  for (let directory = dirname(path); directory.length >= top.length; directory = dirname(directory)) {
    files.push({ file: join(directory, ".gitattributes"), directory });
    if (directory === top) break;
  }
  return files;
}

function readAttributes(file: string): string[] {
  try {
    return readTextFile(file)?.split("\n") ?? [];
  } catch {
    return [];
  }
}

/** Unlike in .gitignore, a pattern that fits a directory does not cover the files in it. */
function matches(pattern: string, path: string): boolean {
  const unquoted = pattern.replace(/^"(.*)"$/, "$1");
  if (!ignore.isPathValid(path)) return false;
  // Taking every directory back leaves only what the pattern says of the file itself.
  return ignore({ ignorecase: false }).add([unquoted, "!*/"]).ignores(path);
}
