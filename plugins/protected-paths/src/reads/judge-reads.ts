import { resolve } from "node:path";
import { type Action, type FullContext, oneLine, type Verdict } from "@cuecard/core";
import { describeHits } from "../describe-hits.ts";
import type { Hit, Protection } from "../protection.ts";
import { isDirectory } from "./is-directory.ts";

const ADVICE = {
  shown: "Its content must not reach the model. A program may load it, and grep -q tells whether it holds a name.",
  searched: "This search would print lines of it. Leave it out of the search.",
  staged: "This would put it in a commit. Add other files by name, and have git ignore it.",
};

/** Stops a call that would bring a secret file's content to the model or into a commit. */
export async function judgeReads(
  action: Action,
  secrets: Protection,
  context: FullContext<unknown>,
): Promise<Verdict | undefined> {
  const found = { shown: listShown(action, secrets, context), searched: [] as string[], staged: [] as string[] };
  const unchecked: string[] = [];
  if (action.contentSearches) {
    const { findSearchedSecrets } = await import("./searched-secrets.ts");
    found.searched = action.contentSearches.flatMap((search) => findSearchedSecrets(search, secrets, unchecked));
  }
  if (action.programs?.some(({ argv }) => argv.some((word) => /^(add|stage|update-index)$/.test(word)))) {
    const { findStagedSecrets } = await import("./staged-secrets.ts");
    found.staged = action.programs.flatMap((program) => findStagedSecrets(program, secrets, context.cwd, unchecked));
  }

  const findHit = (path: string): Hit[] => {
    const pattern = secrets.match(path);
    return pattern ? [{ path: path.replace(/\/$/, ""), pattern }] : [];
  };
  const ways = (["shown", "searched", "staged"] as const)
    .map((way) => ({ advice: ADVICE[way], hits: [...new Set(found[way])].flatMap(findHit) }))
    .filter(({ hits }) => hits.length > 0);
  for (const { advice, hits } of ways) {
    const denied = hits.filter(({ pattern }) => pattern?.decision === "deny");
    if (denied.length > 0) return { decision: "deny", reason: `${describeHits(denied)} ${advice}` };
  }
  const reasons = ways.map(
    ({ advice, hits }) => `${describeHits(hits)} ${advice} Anything more is the user's decision.`,
  );
  if (unchecked.length > 0) {
    const places = oneLine(unchecked.join(", "), 200);
    reasons.push(`cuecard could not check whether this reveals a secret file in ${places}. Name fewer files.`);
  }
  const paths = [...ways.flatMap(({ hits }) => hits.map(({ path }) => path)), ...unchecked];
  return reasons.length > 0 ? { decision: "ask", reason: reasons.join("\n"), paths } : undefined;
}

/** A directory ends in a slash. */
function listShown(action: Action, { root }: Protection, { event }: FullContext<unknown>): string[] {
  const shown = action.shows ?? action.reads;
  // Of a host's search tools, only those for text show content. The others list names.
  if (action.command !== undefined || /glob|find|list|^ls$/i.test(event.tool ?? "")) return shown;
  const searched = action.searches.map((path) => (isDirectory(resolve(root, path)) ? `${path}/` : path));
  return [...shown, ...searched];
}
