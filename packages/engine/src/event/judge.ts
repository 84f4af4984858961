import { isAbsolute, join } from "node:path";
import { type Action, type Block, type Reply, shellQuote, type Verdict } from "@cuecard/core";
import { quoteWindowsPath } from "@cuecard/core/internal";
import { readAllowances } from "../state/formats.ts";
import type { ConversationState } from "./conversation-state.ts";
import { judgeByOwnGuards } from "./own-guards.ts";
import type { Outcome } from "./run-plugins.ts";
import { withoutArguments } from "./without-arguments.ts";

const MOST_PATHS_NAMED = 5;

export interface Judgement extends Pick<Reply, "decision" | "reason"> {
  reasons: string[];
  /** The blocks that come with the refusal, by plugin. */
  blocks: [source: string, blocks: Block[]][];
}

export const PASS: Judgement = { decision: "none", reason: "", reasons: [], blocks: [] };

/** Makes one decision of the guards' verdicts. `foreign` ones, of other checkouts, count where they are stricter. */
export function judge(
  conversation: ConversationState,
  action: Action,
  { outcomes, foreign }: { outcomes: Outcome[]; foreign: Outcome[] },
  canAsk: boolean,
): Judgement {
  const keepStanding = (list: Outcome[]): { name: string; verdict: Verdict }[] => {
    const made = list.flatMap(({ name, verdict }) => (verdict ? [{ name, verdict }] : []));
    const distinct = [
      ...new Map(made.map((each) => [`${each.verdict.decision} ${each.verdict.reason}`, each])).values(),
    ];
    return distinct.filter(({ name, verdict }) => stands(conversation, action, name, verdict));
  };
  const engines = judgeByOwnGuards(conversation, action).map((verdict) => ({ name: "cuecard", verdict }));
  const own = keepStanding([...engines, ...outcomes]);
  const isStricter = ({ verdict }: Outcome): boolean =>
    own.every((each) => each.verdict.decision === "ask" && verdict?.decision === "deny");
  const standing = [...own, ...keepStanding(foreign.filter(isStricter))];
  if (standing.length === 0) return PASS;
  const decision = standing.some(({ verdict }) => verdict.decision === "deny") ? "deny" : "ask";
  const sent = standing.filter(({ verdict }) => verdict.decision === decision);
  for (const { name, verdict } of sent) {
    if (verdict.once !== undefined) conversation.doOnce(`refused ${name} ${verdict.once}`);
    // The engine's own reasons quote no argument, and may well hold the whole of a short command.
    const reason = name === "cuecard" ? verdict.reason : withoutArguments(verdict.reason, action);
    conversation.log.push({ what: "refused", subject: name, why: `${decision}: ${reason}` });
  }
  const reasons = sent.map(({ verdict }) => conversation.defuse(verdict.reason));
  const blocks: Judgement["blocks"] = sent.map(({ name, verdict }) => [name, verdict.blocks ?? []]);
  if (decision === "deny" || canAsk) return { decision, reason: reasons.join("\n"), reasons, blocks };
  const paths = new Set(sent.flatMap(({ verdict }) => verdict.paths ?? action.writes));
  return {
    decision: "deny",
    reason: [...reasons, explainHowToAgree(conversation, [...paths])].join("\n"),
    reasons,
    blocks,
  };
}

/** Whether a verdict still holds, after what has been refused once and what the user has allowed. */
export function stands(conversation: ConversationState, action: Action, name: string, verdict: Verdict): boolean {
  // A refusal that cannot be recorded as made would be made for ever.
  if (
    verdict.once !== undefined &&
    (conversation.mode === "unsaved" || conversation.isDone(`refused ${name} ${verdict.once}`))
  ) {
    return false;
  }
  const paths = verdict.paths ?? action.writes;
  if (verdict.decision === "deny" || paths.length === 0) return true;
  const allowed = readAllowances(conversation.transaction);
  return !paths.every((path) => allowed.some((allowance) => covers(allowance.path, path)));
}

function covers(allowed: string, path: string): boolean {
  return path === allowed || path.startsWith(`${allowed}/`) || (allowed === "." && !isAbsolute(path));
}

function explainHowToAgree(conversation: ConversationState, paths: string[]): string {
  const request = "This needs the user's decision, so ask them and do not try another way.";
  const cli = conversation.project.cli();
  if (!cli || paths.length === 0) return request;
  const absolute = paths.map((path) => (isAbsolute(path) ? path : join(conversation.project.root, path)));
  const named = absolute.length > MOST_PATHS_NAMED ? [commonDirectory(absolute)] : absolute;
  const words = named.map(process.platform === "win32" ? quoteWindowsPath : shellQuote);
  return conversation.defuse(`${request} To agree, they run: ${cli} allow ${words.join(" ")}`);
}

function commonDirectory(paths: string[]): string {
  const parts = (paths[0] ?? "").split(/[\\/]/);
  const holdsAll = (): boolean =>
    paths.every((path) => `${path.replaceAll("\\", "/")}/`.startsWith(`${parts.join("/")}/`));
  while (parts.length > 1 && !holdsAll()) parts.pop();
  return parts.join("/") || "/";
}
