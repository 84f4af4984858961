import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LEDGER_DIRECTORY } from "./formats.ts";
import { OVERFLOW_DIRECTORY } from "./overflow.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const KEEP_MS = 30 * DAY_MS;
const MOST_FILES = 400;
const KEEP_FILES = 300;

/** Removes old ledgers, overflowed blocks and what killed writers left: daily, and when there are too many. */
export function sweep(stateDirectory: string): void {
  try {
    const stamp = join(stateDirectory, "cache", "swept");
    const isDue = Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) > DAY_MS;
    // Counting the files is most of the cost, so it is done for one new ledger in sixteen.
    if (!isDue && Math.random() >= 1 / 16) return;
    const ledgers = join(stateDirectory, LEDGER_DIRECTORY);
    const overflow = join(stateDirectory, OVERFLOW_DIRECTORY);
    const names = list(ledgers);
    // Subagents are counted apart, or a conversation with hundreds of them would push out its own ledger.
    removeOldest(ledgers, names.filter(isSubagentLedger), isDue);
    removeOldest(
      ledgers,
      names.filter((name) => !isSubagentLedger(name)),
      isDue,
    );
    removeOldest(overflow, list(overflow), isDue);
    if (!isDue) return;
    for (const directory of ["", "data", "cache"].map((name) => join(stateDirectory, name))) {
      const leftovers = list(directory).filter((name) => name.endsWith(".tmp"));
      for (const { path, ageMs } of aged(directory, leftovers)) if (ageMs > DAY_MS) rmSync(path, { force: true });
    }
    writeFileSync(stamp, "");
  } catch {
    // The next new conversation tries again.
  }
}

/** Such a file is named `CONVERSATION.AGENT.json`. */
const isSubagentLedger = (name: string): boolean => name.split(".").length > 2;

function removeOldest(directory: string, names: string[], isDue: boolean): void {
  if (!isDue && names.length <= MOST_FILES) return;
  const newestFirst = aged(directory, names).sort((a, b) => a.ageMs - b.ageMs);
  const expired = newestFirst.filter(({ ageMs }, index) => ageMs > KEEP_MS || index >= KEEP_FILES);
  for (const { path } of expired) rmSync(path, { force: true });
}

function list(directory: string): string[] {
  return statSync(directory, { throwIfNoEntry: false }) ? readdirSync(directory) : [];
}

function aged(directory: string, names: string[]): { path: string; ageMs: number }[] {
  return names.map((name) => {
    const path = join(directory, name);
    return { path, ageMs: Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) };
  });
}
