import { isAbsolute, relative, sep } from "node:path";

/** Whether `path` is `directory` or lies under it. Both are absolute, and links are not resolved. */
export function isWithin(directory: string, path: string): boolean {
  const rest = relative(directory, path);
  return rest !== ".." && !rest.startsWith(`..${sep}`) && !isAbsolute(rest);
}

/** A path as JSON and config give it: relative to `directory`, with forward slashes. */
export function relativePath(directory: string, path: string): string {
  return relative(directory, path).replaceAll(sep, "/");
}
