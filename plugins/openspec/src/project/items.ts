import { statSync } from "node:fs";
import { join } from "node:path";
import { filesBelow, readEntries } from "./disk.ts";
import type { Project } from "./project.ts";

export const METADATA_FILE = ".openspec.yaml";

/** The name of a new change, and the id of a store. */
export const KEBAB_CASE: RegExp = /^[a-z0-9]+(-[a-z0-9]+)*$/;

const CHANGE_FILES = new Set([METADATA_FILE, "proposal.md", "design.md", "tasks.md"]);
const NESTING_LIMIT = 3;

export function subdirectories(directory: string): string[] {
  return readEntries(directory).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
}

export function changeNames(project: Project): string[] {
  return subdirectories(project.changesDirectory).filter((name) => name !== "archive" && !name.startsWith("."));
}

/** The ids of the `<id>/spec.md` files below a `specs/` folder. An id may have several segments. */
export function specIds(specsDirectory: string): string[] {
  return filesBelow(specsDirectory)
    .flatMap((path) => (path.endsWith("/spec.md") ? [path.slice(0, -"/spec.md".length)] : []))
    .sort();
}

/** Whether a name stands for one entry of a directory, and so cannot lead out of it. */
export function isOneSegment(name: string): boolean {
  return name !== "" && name !== "." && name !== ".." && !/[/\\\0]/.test(name);
}

export function isSpecId(id: string): boolean {
  return id.split("/").every(isOneSegment);
}

/** The changes hidden inside `changes/<name>/`, when that is only a folder that groups them. */
export function nestedChanges(project: Project, name: string): string[] {
  const isChange = (path: string): boolean =>
    readEntries(join(project.changesDirectory, path)).some((entry) => CHANGE_FILES.has(entry.name)) ||
    filesBelow(join(project.changesDirectory, path, "specs")).length > 0;
  const search = (path: string, depth: number): string[] =>
    subdirectories(join(project.changesDirectory, path))
      .filter((child) => !child.startsWith("."))
      .map((child) => `${path}/${child}`)
      .flatMap((child) => (isChange(child) ? [child] : depth < NESTING_LIMIT ? search(child, depth + 1) : []));
  const entries = readEntries(join(project.changesDirectory, name));
  const hasFiles = entries.some((entry) => !entry.isDirectory() && !entry.name.startsWith("."));
  return hasFiles || isChange(name) ? [] : search(name, 1);
}

export function describeNesting(name: string, nested: string[]): string {
  return `${name} only groups other changes (${nested.join(", ")}), which no command can reach there.`;
}

export const NESTING_FIX = "Move each one directly under openspec/changes/.";

/** When any file of a change was last written. */
export function lastModified(directory: string): Date {
  const times = (path: string): number[] =>
    readEntries(path).flatMap((entry) => {
      const child = join(path, entry.name);
      return entry.isDirectory() ? times(child) : (statSync(child, { throwIfNoEntry: false })?.mtimeMs ?? []);
    });
  const latest = times(directory).reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
  return new Date(Math.round(Number.isFinite(latest) ? latest : statSync(directory).mtimeMs));
}

/** Today in the user's time zone, as YYYY-MM-DD. */
export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
