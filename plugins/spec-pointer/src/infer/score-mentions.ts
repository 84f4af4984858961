import { existsSync } from "node:fs";
import { posix } from "node:path";
import type { Evidence } from "./evidence.ts";
import { findSubject, isCommonName, isSourceFile, squash, withoutEnding } from "./file-names.ts";
import { addToGroup, combineScores, type Scorer } from "./scores.ts";

interface Entry {
  mention: string;
  weight: number;
  specs: string[];
}

// How surely each kind of mention means a given file.
const WHOLE_PATH = 1;
const END_OF_PATH = 0.9;
const LONG_NAME = 0.7;
const SHORT_NAME = 0.45;
const SUBJECT_OF_TEST = 0.5;
const DIRECTORY = 0.7;

/** Scores a file by the texts that mention it, the directory that it is in, or the code that it tests. */
export function createMentionScorer(root: string, { texts, digests }: Evidence): Scorer {
  const entries = new Map<string, Entry[]>();
  for (const { path, specs, weight } of texts) {
    for (const [mention, own] of digests[path]?.mentions ?? []) {
      addToGroup(entries, squash(withoutEnding(posix.basename(mention))), { mention, weight: weight * own, specs });
    }
  }

  return (file) => {
    const found = new Map<string, number[]>();
    const addMatches = (name: string, match: (mention: string) => number): void => {
      for (const { mention, weight, specs } of entries.get(squash(name)) ?? []) {
        const score = weight * match(mention);
        if (score > 0) for (const spec of specs) addToGroup(found, spec, score);
      }
    };
    const name = withoutEnding(posix.basename(file));
    addMatches(name, createFileMatcher(root, file));
    if (isSourceFile(file)) {
      const subject = findSubject(file);
      if (subject !== name && !isCommonName(squash(subject))) {
        addMatches(subject, (mention) => (isSourceFile(mention) || isLongName(subject) ? SUBJECT_OF_TEST : 0));
      }
      for (let directory = posix.dirname(file); directory !== "."; directory = posix.dirname(directory)) {
        const folder = posix.basename(directory);
        if (isCommonName(squash(folder))) continue;
        // A directory that many specs name belongs to none of them.
        const naming = entries.get(squash(folder))?.filter(({ mention }) => isDirectory(mention, directory)) ?? [];
        const share = DIRECTORY / new Set(naming.flatMap(({ specs }) => specs)).size;
        addMatches(folder, (mention) => (isDirectory(mention, directory) ? share : 0));
      }
    }
    return new Map([...found].map(([spec, scores]) => [spec, combineScores(scores)]));
  };
}

/** Tells how surely a mention of the file's name, in any spelling and with any ending, means this file: from 0 to 1. */
function createFileMatcher(root: string, file: string): (mention: string) => number {
  const path = file.toLowerCase();
  const pathEnding = posix.extname(path);
  const modulePath = withoutEnding(path);
  const name = withoutEnding(posix.basename(file));
  const isLong = isLongName(name);

  const matchPath = (mention: string, hasEnding: boolean): number => {
    const own = hasEnding ? path : modulePath;
    if (endsInPath(own, mention) || (own.includes("/") && endsInPath(mention, own))) return END_OF_PATH;
    return hasEnding && isLong ? SHORT_NAME : 0;
  };
  const matchName = (hasEnding: boolean): number => {
    if (isCommonName(squash(name)) || (!hasEnding && !isSourceFile(file))) return 0;
    if (isLong) return LONG_NAME;
    return hasEnding ? SHORT_NAME : 0;
  };
  return (mention) => {
    if (mention === path) return WHOLE_PATH;
    const hasEnding = pathEnding !== "" && mention.endsWith(pathEnding);
    if (!hasEnding && (mention.endsWith("/") || posix.extname(mention) !== "")) return 0;
    if (!mention.includes("/")) return matchName(hasEnding);
    const score = matchPath(mention, hasEnding);
    // A path that exists as it is written means that file, and no other of the same name.
    return score > 0 && hasEnding && existsSync(`${root}/${mention}`) ? 0 : score;
  };
}

/** Whether the last parts of `path` are those of `end`. */
function endsInPath(path: string, end: string): boolean {
  return path.endsWith(end) && (path.length === end.length || path[path.length - end.length - 1] === "/");
}

function isDirectory(mention: string, directory: string): boolean {
  return mention.includes("/") && endsInPath(directory.toLowerCase(), mention.replace(/\/$/, ""));
}

/** Whether a name has several words, which few files share. */
function isLongName(name: string): boolean {
  return /[a-z\d][A-Z]|[A-Z]{2}[a-z]|[\p{L}\p{N}][._-]\p{L}/u.test(name);
}
