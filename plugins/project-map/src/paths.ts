// Paths here are relative to the root, with forward slashes. The root is ".".

import { resolve } from "node:path";
import { relativePath } from "@cuecard/files";

/** A path of the system's, absolute or relative to the root, in the form used here. */
export function fromRoot(root: string, path: string): string {
  return relativePath(root, resolve(root, path)) || ".";
}

export function parentOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The path without its last extension. */
export function stemOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(0, dot) : path;
}

export function childOf(directory: string, name: string): string {
  return directory === "." ? name : `${directory}/${name}`;
}

/** `path` as seen from `directory`, which holds it. */
export function below(directory: string, path: string): string {
  return directory === "." ? path : path.slice(directory.length + 1);
}

export function isInside(directory: string, path: string): boolean {
  return directory === "." || (path.startsWith(directory) && path[directory.length] === "/");
}

/** Whether a path begins with a hidden name, as the folders of editors and tools do. */
export function isDotted(path: string): boolean {
  return path.startsWith(".");
}

export function isOutsideRoot(path: string): boolean {
  return /^(?:\/|[A-Za-z]:\/|\.\.(?:\/|$))/.test(path);
}

/** The steps up and down that lead from one path to another. */
export function distance(from: string, to: string): number {
  const left = from === "." ? [] : from.split("/");
  const right = to === "." ? [] : to.split("/");
  let shared = 0;
  while (shared < left.length && left[shared] === right[shared]) shared++;
  return left.length + right.length - 2 * shared;
}

/** Orders by code unit, which is the same in every locale. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : left > right ? 1 : 0;
}
