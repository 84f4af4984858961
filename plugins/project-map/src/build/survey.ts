import type { Environment } from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import { inspect } from "../disk.ts";
import type { FileFacts, SkipReason } from "../parse/facts.ts";
import { isUnchanged } from "../parse/fingerprint.ts";
import type { Unread } from "../parse/read-facts.ts";
import { MAX_FILE_BYTES, skipByName } from "../parse/skip.ts";
import { loadFacts } from "../store/facts-store.ts";
import type { Layout } from "../store/layout.ts";
import { listFiles } from "./list-files.ts";
import { createVendoredCheck } from "./vendored.ts";

const STATE_PATH = /(?:^|\/)\.cuecard\//;
const PAIR_PATH = /(?:^|\/)\.pi-map(?:\.index)?\.md(?:\.[\w-]+\.tmp)?$/;

/** The project's files, compared with what the map last read. */
export interface Survey {
  /** The facts that still hold. */
  current: FileFacts[];
  /** What is stored of the files that have changed or gone. */
  outdated: FileFacts[];
  added: string[];
  changed: string[];
  removed: string[];
  /** The `added` and `changed` files. */
  unread: Unread[];
  /** Files among `current` whose stored facts need writing again. */
  restamped: string[];
  /** The halves of pairs that lie in the tree. */
  pairFiles: string[];
  /** The repositories below the root whose files are among these. */
  clones: string[];
  /** How many files the store knew of. */
  storedCount: number;
}

export interface SurveyRequest {
  layout: Layout;
  /** The map whose stored facts are compared with the files. The default is the project's own. */
  source?: Layout;
  exclude: string[];
  env: Environment;
  /** Makes every file count as changed. */
  afresh?: boolean;
}

export async function survey({ layout, source = layout, exclude, env, afresh }: SurveyRequest): Promise<Survey> {
  const exclusions = exclude.length > 0 ? (await import("./exclusions.ts")).compileExclusions(exclude) : undefined;
  // git lists while the facts load.
  const listing = listFiles(layout.root, env, exclusions);
  const known = loadFacts(source);
  const storedCount = known.size;
  const { paths, clones } = await listing;
  const isVendored = createVendoredCheck(layout.root);
  const found: Survey = {
    current: [],
    outdated: [],
    added: [],
    changed: [],
    removed: [],
    unread: [],
    restamped: [],
    pairFiles: [],
    clones,
    storedCount,
  };

  for (const path of paths) {
    if (STATE_PATH.test(path)) continue;
    const file = `${layout.root}/${path}`;
    const stamp = stampOf(file);
    // git still lists a deleted file. A name that is not UTF-8 cannot be opened, and is counted as unreadable.
    if (stamp === "" && !inspect(file) && !path.includes("\ufffd")) continue;
    if (PAIR_PATH.test(path)) {
      found.pairFiles.push(path);
      continue;
    }
    const facts = known.get(path);
    known.delete(path);
    const verdict = exclusions?.(path);
    const isIncluded = verdict === "included";
    if (verdict === "excluded" || (!isIncluded && isVendored(path))) {
      leaveOut(found, path, verdict === "excluded" ? "excluded" : "generated", facts);
      continue;
    }

    const isComparable = facts !== undefined && !afresh && isIncluded === (facts.isIncluded === true);
    if (isComparable && facts.stamp === stamp) {
      found.current.push(facts);
    } else if (isComparable && isOnlyTouched(file, facts)) {
      found.current.push({ ...facts, stamp });
      found.restamped.push(path);
    } else {
      if (facts) found.outdated.push(facts);
      (facts ? found.changed : found.added).push(path);
      found.unread.push(isIncluded ? { path, isIncluded } : { path });
    }
  }
  found.removed = [...found.removed, ...known.keys()].sort();
  return { ...found, outdated: [...found.outdated, ...known.values()] };
}

/** The stamp fits no file, so the path is read as soon as it is no longer left out. */
function leaveOut(found: Survey, path: string, skipped: SkipReason, stored: FileFacts | undefined): void {
  found.current.push({ path, stamp: "-", skipped });
  if (stored && !stored.skipped) found.removed.push(path);
  else if (stored?.skipped !== skipped || stored.stamp !== "-") found.restamped.push(path);
}

/** Whether a file with a new stamp would be read with the same result. */
function isOnlyTouched(file: string, facts: FileFacts): boolean {
  if (facts.hash) return isUnchanged(file, facts);
  const stats = inspect(file);
  if (stats?.isSymbolicLink()) return facts.skipped === "symlink";
  if (stats?.isDirectory()) return facts.skipped === "submodule";
  const unopened = skipByName(facts.path) ?? (stats && stats.size > MAX_FILE_BYTES ? "large" : undefined);
  return unopened !== undefined && unopened === facts.skipped;
}
