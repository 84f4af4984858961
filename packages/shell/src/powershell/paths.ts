import { basename, dirname, join, relative, sep } from "node:path";
import type { FileAccess } from "../analysis/file-access.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { glob } from "../patterns/glob.ts";
import { hasWildcard, quotePattern } from "../patterns/pattern.ts";
import { createWildcardTest, toGlob } from "./matching.ts";
import type { Session } from "./session.ts";
import { isKind, toList, toText, type Value } from "./values.ts";

const MAX_LISTED = 5000;

/** Whether a path is on one of PowerShell's drives that hold no files, such as `Env:`. */
export function isVirtual(path: string): boolean {
  return /^(env|variable|function|alias|hk[a-z]{2}|cert|wsman|registry):/i.test(path);
}

/** A value as a path with forward slashes. An object stands for the path among its properties. */
export function toPath(value: Value | undefined, session: Session): string {
  const named = isKind(value, "table") ? ["literalpath", "path", "fullname"].map((key) => value.entries.get(key)) : [];
  const text = session.toOneText(named.find(Boolean)?.[1] ?? value);
  const path = text.replace(/^([\w.]+\\)?FileSystem::|^\\\\\?\\/i, "").replaceAll("\\", "/");
  if (!/^~(\/|$)/.test(path)) return path;
  return toText(session.readVariable("home")).replaceAll("\\", "/") + path.slice(1);
}

/** The paths that a value names, with their wildcards expanded. */
export function expandPaths(value: Value | undefined, files: FileAccess, session: Session): string[] {
  return toList(value).flatMap((each) => {
    const path = toPath(each, session);
    return isKind(each, "item") || isVirtual(path) ? [path] : expandWildcards(path, files);
  });
}

export function expandWildcards(path: string, files: FileAccess): string[] {
  if (!hasWildcard(toGlob(path)) || !isKnown(path) || !isKnown(files.cwd)) return [path];
  const pattern = path
    .split("/")
    .map((name) => (hasWildcard(toGlob(name)) ? ignoreCase(toGlob(name)) : quotePattern(name)));
  const matches = glob(pattern.join("/"), files, true).filter((match) => basename(match) !== ".git");
  // Brackets are more often part of a name, as in `app/[id]/page.tsx`.
  return /[*?]/.test(path) || (matches.length > 0 && !files.exists(path)) ? matches : [...matches, path];
}

function ignoreCase(pattern: string): string {
  return pattern.replace(/\[[^\]]*\]|[a-z]/gi, (part) =>
    part.length > 1 ? part : `[${part.toLowerCase()}${part.toUpperCase()}]`,
  );
}

export interface Listing {
  /** How many levels under the directory's own entries are listed. */
  depth: number;
  /** Wildcards, of which a name must match one in each list. */
  required: string[][];
  excluded: string[];
  only?: "file" | "directory" | undefined;
}

/** Whether a name passes the wildcards of a listing. One that is not known lets every name pass. */
export function createNameTest(listing: Listing, files: FileAccess): (name: string) => boolean {
  const { budget } = files.analysis;
  const lists = listing.required.filter((list) => list.length > 0 && list.every(isKnown));
  // To Windows, `*.*` is every name.
  const tests = lists.map((list) =>
    createWildcardTest(
      list.map((each) => each.replace(/^\*\.\*$/, "*")),
      budget,
    ),
  );
  const isExcluded = createWildcardTest(listing.excluded, budget);
  return (name) => tests.every((test) => test(name)) && !isExcluded(name);
}

/** The files and directories under a directory. */
export function listItems(directory: string, listing: Listing, files: FileAccess, session: Session): Value[] {
  const { disk, unknowns } = files.analysis;
  const root = files.resolve(directory);
  if (!isKnown(root)) return listUnknownDirectory(root, listing, files, session);
  const passes = createNameTest(listing, files);
  const directories: Value[] = [];
  const others: Value[] = [];

  const unfinished = disk.walk(root, MAX_LISTED, (path, { name, kind }) => {
    if (name === ".git") return false;
    const absolute = join(root, path);
    const isDirectory = kind === "directory" || (kind === "link" && disk.isDirectory(absolute));
    const isOfKind = listing.only === undefined || isDirectory === (listing.only === "directory");
    // PowerShell's order in a deep listing differs from that of this walk.
    const item: Value = { kind: "item", path: absolute, isUncertain: listing.depth > 0 };
    if (isOfKind && passes(name)) (isDirectory ? directories : others).push(item);
    return path.split("/").length <= listing.depth;
  });
  const onlyName = listing.required.find((list) => list.length === 1 && list[0] !== "*")?.[0];
  return [...directories, ...others, ...unknowns.addUnlisted(root, unfinished, onlyName)];
}

/** A directory such as `"$root/docs"` is listed as each existing directory that it may turn out to be. */
function listUnknownDirectory(root: string, listing: Listing, files: FileAccess, session: Session): Value[] {
  const { unknowns, disk } = files.analysis;
  const list = (): string => {
    const candidates = unknowns.candidates(root, 20).filter(isKnown).slice(0, 20);
    const directories = candidates
      .map((path) => disk.resolve(files.knownCwd, path))
      .filter((path) => disk.isDirectory(path));
    return directories.flatMap((path) => listItems(path, listing, files, session).map(toText)).join("\n");
  };
  return [unknowns.add("…", list), `${root}/${session.createUnknown()}`];
}

/** Joins the parts of a path. Unlike `join` of Node, it lets no `..` take an unknown part away. */
export function joinPath(parts: string[]): string {
  return parts
    .filter((part) => part !== "")
    .map((part, index) => (index === 0 ? part : part.replace(/^\/+/, "")))
    .reduce((path, part) => (path === "" || path.endsWith("/") ? path + part : path + sep + part), "");
}

export function findParent(path: string): string {
  return path.includes("/") ? dirname(path) : "";
}

export function toRelative(directory: string, value: Value): Value {
  return isKind(value, "item") ? relative(directory, value.path) : value;
}
