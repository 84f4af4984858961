import { isAbsolute, relative, sep } from "node:path";

/** As JSON and the config give a path: relative, with forward slashes. */
export const pathFrom = (root: string, path: string): string => relative(root, path).replaceAll(sep, "/");

export function isInside(root: string, path: string): boolean {
  const rest = relative(root, path);
  return rest !== "" && rest.split(sep)[0] !== ".." && !isAbsolute(rest);
}
