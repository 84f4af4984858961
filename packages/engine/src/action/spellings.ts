import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { posix, win32 } from "node:path";
import type { Environment } from "@cuecard/core";

interface Place {
  root: string;
  cwd: string;
  env: Environment;
}

const MOST_LINKS = 40;

/**
 * Every name under which a path may be known: as spelled, and with symlinks resolved. Each is relative to `root`
 * where it lies inside. With `follow` false the last part is taken as it is, as removing a link does.
 */
export function resolveSpellings(path: string, { root, cwd, env }: Place, follow: boolean): string[] {
  // By the root's shape and not the platform's, so that Windows' rules can be tested anywhere.
  const isWindows = /^([a-z]:[\\/]|\\\\)/i.test(root);
  const paths = isWindows ? win32 : posix;
  const home = env.HOME ?? env.USERPROFILE;
  const withHome = home && /^~([\\/]|$)/.test(path) ? home + path.slice(1) : path;
  const expanded = isWindows ? toWindowsPath(withHome) : withHome;
  // Not normalised, since `link/..` is the parent of the link's target.
  const raw = paths.isAbsolute(expanded) ? expanded : `${cwd}${paths.sep}${expanded}`;
  const absolute = [paths.resolve(cwd, expanded)];
  if (!isWindows && path.includes("\\")) absolute.push(paths.resolve(cwd, expanded.replaceAll("\\", "/")));
  if (isWindows === (process.platform === "win32")) {
    for (const each of new Set([raw, ...absolute])) absolute.push(resolveLinks(each, paths, follow, 0));
  }

  const inside = new Set<string>();
  for (const each of absolute) {
    const relative = paths.relative(root, each);
    const isOutside = relative === ".." || relative.startsWith(`..${paths.sep}`) || paths.isAbsolute(relative);
    if (!isOutside) inside.add(relative || ".");
  }
  const spellings = [...(inside.size > 0 ? inside : new Set(absolute))];
  return isWindows ? spellings.map((each) => each.replaceAll("\\", "/")) : spellings;
}

/** Git Bash spells a drive as `/c`, and Windows drops the dots and spaces that end a name. */
function toWindowsPath(path: string): string {
  const withDrive = path.replace(/^(?:\/cygdrive|\/mnt)?\/([a-z])(?:\/|$)/i, "$1:/");
  return withDrive.replace(/(?<=[^\\/. ])[. ]+(?=[\\/]|$)/g, "");
}

/** Like `realpath`, but the end of the path need not exist, and a dangling link is followed to where it would write. */
function resolveLinks(path: string, paths: typeof posix, follow: boolean, links: number): string {
  const parent = paths.dirname(path);
  if (parent === path) return path;
  try {
    const stats = follow ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
    if (stats?.isSymbolicLink() && links < MOST_LINKS) {
      const target = readlinkSync(path);
      return resolveLinks(paths.isAbsolute(target) ? target : parent + paths.sep + target, paths, true, links + 1);
    }
    if (stats) return realpathSync.native(path);
  } catch {
    // A part that cannot be looked at is taken as spelled.
  }
  return paths.join(resolveLinks(parent, paths, true, links), paths.basename(path));
}
