import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type Action, type FullProjectContext, oneLine, type Verdict } from "@cuecard/core";
import { isWithin, relativePath } from "@cuecard/files";
import { describeHits } from "../describe-hits.ts";
import { fold } from "../fold.ts";
import type { Hit, Protection } from "../protection.ts";
import { findProtected, SearchCutShort } from "../tree-search.ts";
import { listOwnFiles } from "./own-files.ts";
import { askAboutSize, judgeUnlistedWrites } from "./unlisted-writes.ts";

/** Stops a call that changes a protected path, or that names one and is not understood. */
export async function judgeWrites(
  action: Action,
  protection: Protection,
  context: FullProjectContext<unknown>,
): Promise<Verdict | undefined> {
  const mayClean = action.programs?.some(({ argv }) => argv.includes("clean")) ?? false;
  if (action.writes.length === 0 && !action.mentions?.length && !action.unlistedWrites && !mayClean) return undefined;
  const finder = new HitFinder(action, protection, listOwnFiles(action, context));
  const written = action.writes.flatMap((path) => finder.findAt(path));
  for (const tree of action.trees ?? []) written.push(...finder.findInside(tree), ...finder.findOwnInside(tree));

  const cleaned = mayClean ? (await import("./git-clean.ts")).listCleaned(action, protection, context) : undefined;
  for (const path of cleaned?.paths ?? []) written.push(...finder.findAt(path), ...finder.findInside(path));
  const named = (action.mentions ?? []).flatMap((path) => finder.findAt(path));
  const verdict = decide(written, named);
  if (verdict) return verdict;
  if (cleaned?.unchecked.length) return askAboutClean(cleaned.unchecked);
  return finder.unchecked.length > 0 ? askAboutSize(finder.unchecked) : judgeUnlistedWrites(action, protection);
}

function decide(written: Hit[], named: Hit[]): Verdict | undefined {
  const hits = [...new Map([...written, ...named].map((hit) => [hit.path, hit])).values()];
  if (hits.length === 0) return undefined;
  // Only the first few are named, and the user's own patterns say more.
  hits.sort((one, other) => Number(!one.pattern) - Number(!other.pattern));

  const denied = hits.filter((hit) => hit.pattern?.decision === "deny");
  const doubt = written.length === 0 ? " The command names it, and cuecard cannot tell that it only reads." : "";
  if (denied.length > 0) return { decision: "deny", reason: `${describeHits(denied)}${doubt} It may not be changed.` };
  const reason = `${describeHits(hits)}${doubt} Changing it is the user's decision.`;
  return { decision: "ask", reason, paths: hits.map((hit) => hit.path) };
}

function askAboutClean(directories: string[]): Verdict {
  const reason = `git could not say whether this deletes a protected file in ${oneLine(directories.join(", "), 200)}. Going on is the user's decision.`;
  return { decision: "ask", reason, paths: directories };
}

class HitFinder {
  /** The directories that could not be searched to their end. */
  readonly unchecked: string[] = [];
  readonly #action: Action;
  readonly #protection: Protection;
  readonly #own: string[];

  constructor(action: Action, protection: Protection, own: string[]) {
    this.#action = action;
    this.#protection = protection;
    this.#own = own;
  }

  findAt(path: string): Hit[] {
    const { root, match } = this.#protection;
    const absolute = resolve(root, path);
    const asFile = match(path);
    if (asFile) return [{ path, pattern: asFile }];
    const asDirectory = match(`${path}/`);
    if (asDirectory && this.#mayBeDirectory(path)) return [{ path, pattern: asDirectory }];
    const folded = fold(absolute);
    // The plain comparison is far cheaper, and rules out nearly every path.
    const isOwn = this.#own.map(fold).some((file) => folded.startsWith(file) && isWithin(file, folded));
    return isOwn ? [{ path }] : [];
  }

  /** The first protected path inside a directory, and the first whose pattern denies. */
  findInside(tree: string): Hit[] {
    const { root, patterns } = this.#protection;
    const mayDeny = patterns.some(({ decision }) => decision === "deny");
    const hits: Hit[] = [];
    try {
      for (const path of findProtected(resolve(root, tree), this.#protection)) {
        const found = this.findAt(path);
        const denies = found[0]?.pattern?.decision === "deny";
        if (denies || hits.length === 0) hits.push(...found);
        if (denies || !mayDeny) break;
      }
    } catch (error) {
      if (!(error instanceof SearchCutShort)) throw error;
      this.unchecked.push(tree);
    }
    return hits;
  }

  findOwnInside(tree: string): Hit[] {
    const { root } = this.#protection;
    const directory = fold(resolve(root, tree));
    const inside = this.#own.filter((file) => isWithin(directory, fold(file)) && existsSync(file));
    return inside.flatMap((file) => this.findAt(isWithin(root, file) ? relativePath(root, file) : file));
  }

  /** A file tool writes only files; a command may be about to make the directory. */
  #mayBeDirectory(path: string): boolean {
    const isWrittenByShell = this.#action.command !== undefined && this.#action.writes.includes(path);
    try {
      const stats = statSync(resolve(this.#protection.root, path), { throwIfNoEntry: false });
      return stats?.isDirectory() ?? isWrittenByShell;
    } catch {
      return false;
    }
  }
}
