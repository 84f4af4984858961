import type { Stats } from "node:fs";
import { inspect } from "../disk.ts";
import { runGit } from "../git.ts";
import type { FileFacts } from "../parse/facts.ts";
import { isUnchanged, stampFrom } from "../parse/fingerprint.ts";
import { loadFacts } from "../store/facts-store.ts";
import type { Layout } from "../store/layout.ts";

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
  /** Files among `current` whose stored facts need writing again. */
  restamped: string[];
  /** The halves of pairs that lie in the tree. */
  pairFiles: string[];
  /** How many files the store knew of. */
  storedCount: number;
}

/** With `afresh`, every file counts as changed. */
export async function survey(layout: Layout, exclude: string[], afresh = false): Promise<Survey> {
  // git lists while the facts load.
  const listing = listFiles(layout.root);
  const known = loadFacts(layout);
  const isExcluded = exclude.length > 0 ? (await import("./walk.ts")).matcherOf(exclude) : undefined;
  const found: Survey = {
    current: [],
    outdated: [],
    added: [],
    changed: [],
    removed: [],
    restamped: [],
    pairFiles: [],
    storedCount: known.size,
  };

  for (const path of await listing) {
    if (STATE_PATH.test(path)) continue;
    const stats = inspect(`${layout.root}/${path}`);
    // git still lists a deleted file. A name that is not UTF-8 cannot be opened, and is counted as unreadable.
    if (!stats && !path.includes("\ufffd")) continue;
    if (PAIR_PATH.test(path)) {
      found.pairFiles.push(path);
      continue;
    }
    const facts = known.get(path);
    known.delete(path);
    if (isExcluded?.(path)) {
      found.current.push({ path, stamp: "", skipped: "excluded" });
      if (facts?.skipped !== "excluded") (facts && !facts.skipped ? found.removed : found.restamped).push(path);
    } else if (!facts) {
      found.added.push(path);
    } else if (!afresh && facts.stamp === stampFrom(stats)) {
      found.current.push(facts);
    } else if (!afresh && stats && isOnlyTouched(layout, stats, facts)) {
      found.current.push({ ...facts, stamp: stampFrom(stats) });
      found.restamped.push(path);
    } else {
      found.outdated.push(facts);
      found.changed.push(path);
    }
  }
  found.removed = [...found.removed, ...known.keys()].sort();
  return { ...found, outdated: [...found.outdated, ...known.values()] };
}

/** What happens inside a submodule is not the map's concern. */
function isOnlyTouched({ root }: Layout, stats: Stats, facts: FileFacts): boolean {
  return stats.isDirectory() ? facts.skipped === "submodule" : isUnchanged(`${root}/${facts.path}`, stats, facts);
}

async function listFiles(root: string): Promise<string[]> {
  const listed = await runGit(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  // git lists nothing, too, in a folder that an enclosing repository ignores.
  const paths = listed ? listed.slice(0, -1).split("\0") : (await import("./walk.ts")).walk(root);
  // A nested repository comes with a slash, and a file in conflict once for each side.
  return [...new Set(paths.map((path) => (path.endsWith("/") ? path.slice(0, -1) : path)))].sort();
}
