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
    addMatches(name, (mention) => matchFile(mention, file, root));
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

/** How surely a mention means this file, from 0 to 1. The two have the same name, apart from ending and spelling. */
export function matchFile(mention: string, file: string, root: string): number {
  const path = file.toLowerCase();
  const name = withoutEnding(posix.basename(file));
  if (mention === path) return WHOLE_PATH;
  const ending = posix.extname(mention);
  if (mention.endsWith("/") || (ending !== "" && ending !== posix.extname(path))) return 0;
  if (mention.includes("/")) {
    // A path that exists as it is written means that file, and no other of the same name.
    if (ending !== "" && existsSync(`${root}/${mention}`)) return 0;
    const comparable = ending === "" ? withoutEnding(path) : path;
    const isEndOfPath = `/${comparable}`.endsWith(`/${mention}`);
    const hasLongerStart = comparable.includes("/") && mention.endsWith(`/${comparable}`);
    if (isEndOfPath || hasLongerStart) return END_OF_PATH;
    return ending !== "" && isLongName(name) ? SHORT_NAME : 0;
  }
  if (isCommonName(squash(name)) || (ending === "" && !isSourceFile(file))) return 0;
  if (isLongName(name)) return LONG_NAME;
  return ending === "" ? 0 : SHORT_NAME;
}

function isDirectory(mention: string, directory: string): boolean {
  return mention.includes("/") && `/${directory.toLowerCase()}`.endsWith(`/${mention.replace(/\/$/, "")}`);
}

/** Whether a name has several words, which few files share. */
function isLongName(name: string): boolean {
  return /[a-z\d][A-Z]|[A-Z]{2}[a-z]|[\p{L}\p{N}][._-]\p{L}/u.test(name);
}
