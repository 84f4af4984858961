import type { Action, FullContext, Verdict } from "@cuecard/core";
import { readAddedPaths, toPatterns } from "./added-paths.ts";
import { judgeHandEdits } from "./generated/hand-edits.ts";
import { isException, listPatterns, type ProtectedPathsOptions } from "./patterns.ts";
import { createProtection, startDeadline } from "./protection.ts";
import { judgeReads } from "./reads/judge-reads.ts";
import { judgeWrites } from "./writes/judge-writes.ts";

/** Judges what a call writes, what it reveals and what it edits by hand. A refusal wins, and questions are joined. */
export async function judge(action: Action, context: FullContext<ProtectedPathsOptions>): Promise<Verdict | undefined> {
  const deadline = startDeadline();
  const configured = listPatterns(context.options, context.root);
  const verdicts: (Verdict | undefined)[] = [];

  if (action.effect !== "none" || action.writes.length > 0 || action.mentions?.length) {
    const added = readAddedPaths(context.state.worktree).flatMap(toPatterns);
    const protection = createProtection([...configured, ...added], context, deadline);
    verdicts.push(await judgeWrites(action, protection, context));
    if (context.options.generated) verdicts.push(judgeHandEdits(action, context.root));
  }
  if (configured.some(({ read }) => read)) {
    const secrets = configured.filter((entry) => entry.read || isException(entry));
    const asReads = secrets.map((entry) => ({ ...entry, decision: entry.read }));
    verdicts.push(await judgeReads(action, createProtection(asReads, context, deadline), context));
  }

  const stops = verdicts.filter((verdict) => verdict !== undefined);
  if (stops.length < 2) return stops[0];
  const reason = stops.map((verdict) => verdict.reason).join("\n");
  const paths = stops.flatMap((verdict) => verdict.paths ?? []);
  return stops.find(({ decision }) => decision === "deny") ?? { decision: "ask", reason, paths };
}
