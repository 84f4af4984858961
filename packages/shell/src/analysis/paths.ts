import { resolve } from "node:path";

/** Whether an absolute path is one of Windows, by its shape. */
export function isWindowsPath(path: string): boolean {
  return /^([a-z]:[\\/]|\\\\)/i.test(path);
}

/** The absolute path that `path` names from `cwd`, without a look at the disk. */
export function resolvePath(cwd: string, path: string): string {
  if (!isWindowsPath(cwd)) return resolve(cwd, path);
  // These are devices, and must not become files on the current drive.
  if (path.startsWith("/dev/")) return path;
  if (/^(\\\\\.\\)?nul:?$/i.test(path)) return "/dev/null";

  // Git Bash, Cygwin and WSL spell a drive as a directory.
  const withDrive = path.replace(/^(?:\/cygdrive|\/mnt)?\/([a-z])(?:\/|$)/i, (_, drive: string) => {
    return `${drive.toUpperCase()}:/`;
  });
  // Windows drops the dots and spaces that end a name.
  return resolve(cwd, withDrive.replace(/(?<=[^\\/. ])[. ]+(?=[\\/]|$)/g, ""));
}

/** Replaces the deepest of the absolute `paths` by their directories, until few are left or all are right under `top`. */
export function shortenList(paths: string[], top: string, limit: number): string[] {
  const separator = isWindowsPath(top) ? "\\" : "/";
  const topDepth = top.split(separator).filter(Boolean).length + (separator === "/" ? 1 : 0);
  let shortened = [...new Set(paths)];
  for (let depth = topDepth + 6; depth > topDepth && shortened.length > limit; depth--) {
    shortened = [...new Set(shortened.map((path) => path.split(separator, depth).join(separator)))];
  }
  return shortened;
}
