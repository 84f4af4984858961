import { type Dirent, readdirSync } from "node:fs";
import { type Diagnostic, messageOf } from "@cuecard/core";
import { isMissing } from "@cuecard/files";
import { isMarkdown, type Place } from "./places.ts";

const MAX_DIRECTORIES = 20_000;
const MAIN_FILES = ["spec.md", "proposal.md", "requirements.md", "bugfix.md", "design.md", "plan.md", "tasks.md"];

/** A file that may be a spec. */
export interface Candidate {
  path: string;
  /** The ids that it could have, shortest first. */
  names: string[];
}

export interface Walk {
  root: string;
  /** Called with each directory before it is listed. */
  track(path: string): unknown;
  problems: Diagnostic[];
}

export function unreadable(target: string, message: string, fix: string): Diagnostic {
  return { severity: "warning", code: "spec_unreadable", message, target, fix };
}

/** The candidates in one place, each directory before those in it. Links to directories are not followed. */
export function discover({ folder, layout, children }: Place, walk: Walk): Candidate[] {
  const candidates: Candidate[] = [];
  const pending = [folder];
  for (let listed = 0, directory = pending.pop(); directory !== undefined; directory = pending.pop()) {
    if (++listed > MAX_DIRECTORIES) {
      const message = `${folder || "The root"} holds over ${MAX_DIRECTORIES} directories; the rest were not searched.`;
      walk.problems.push(unreadable(folder, message, "Keep specs in a folder of their own."));
      break;
    }
    walk.track(directory);
    const entries = list(directory, walk);
    const isTop = directory === folder;
    const within = (name: string): string => (directory === "" ? name : `${directory}/${name}`);
    let below = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
    if (layout === "documents") {
      if (!isTop && entries.some(({ name }) => name === ".git")) continue;
      const documents = entries.filter((entry) => !entry.isDirectory() && isMarkdown(entry.name));
      for (const { name } of documents) candidates.push({ path: within(name), names: documentNames(within(name)) });
      below = below.filter((name) => !name.startsWith("."));
    } else {
      const main = mainFile(entries, layout === "tree" ? ["spec.md"] : isTop ? [] : MAIN_FILES);
      if (layout === "folders") below = isTop ? below.filter((name) => children?.test(name)) : [];
      if (main) candidates.push({ path: within(main), names: directoryNames(directory) });
    }
    for (const name of below.reverse()) if (name !== "node_modules") pending.push(within(name));
  }
  return candidates;
}

function list(directory: string, { root, problems }: Walk): Dirent[] {
  try {
    return readdirSync(`${root}/${directory}`, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    const message = `${directory} cannot be listed: ${messageOf(error)}.`;
    if (!isMissing(error)) problems.push(unreadable(directory, message, "Make it a readable directory."));
    return [];
  }
}

function mainFile(entries: Dirent[], wanted: string[]): string | undefined {
  for (const name of wanted) {
    const entry = entries.findLast((candidate) => candidate.name.toLowerCase() === name);
    if (entry) return entry.name;
  }
  return undefined;
}

function trailingRuns(path: string): string[] {
  const parts = path.normalize().split("/");
  return parts.map((_, index) => parts.slice(-index - 1).join("_"));
}

function directoryNames(directory: string): string[] {
  const names = trailingRuns(directory.replace(/^\.spec\//, ""));
  const withoutNumber = /^(?:\.specify\/)?specs\/(?:\d{8}-\d{6}|\d+)-(.+)$/.exec(directory)?.[1];
  return withoutNumber ? [withoutNumber.normalize(), ...names] : names;
}

function documentNames(path: string): string[] {
  return trailingRuns(path.replace(/(\/(readme|index|spec))?\.\w+$/i, ""));
}

/** Gives each candidate of one place the shortest of its names that no other has, and adds it to `taken`. */
export function chooseIds(candidates: Candidate[], taken: Set<string>): string[] {
  const uses = new Map<string, number>();
  for (const { names } of candidates) for (const name of names) uses.set(name, (uses.get(name) ?? 0) + 1);
  return candidates.map(({ names }) => {
    const chosen = names.find((name) => uses.get(name) === 1 && !taken.has(name)) ?? names.at(-1) ?? "";
    let id = chosen;
    for (let count = 2; taken.has(id); count++) id = `${chosen}_${count}`;
    taken.add(id);
    return id;
  });
}
