import { isAbsolute, join } from "node:path";
import { type Action, type Block, type Reply, shellQuote, type Verdict } from "@cuecard/core";
import { defuse } from "@cuecard/core/internal";
import { openAllowances } from "../state/formats.ts";
import type { Outcome } from "./run-plugins.ts";
import type { Session } from "./session.ts";
import { withoutArguments } from "./without-arguments.ts";

/** The CLI's own commands that lift or weaken a guard. An option counts wherever it stands. */
const USER_COMMANDS = [["init", "--runtime"], ["allow"], ["uninstall"], ["add"], ["remove"]];

const MOST_PATHS_NAMED = 5;

export interface Judgement extends Pick<Reply, "decision" | "reason"> {
  reasons: string[];
  /** The blocks that come with the refusal, by plugin. */
  blocks: [source: string, blocks: Block[]][];
}

export const PASS: Judgement = { decision: "none", reason: "", reasons: [], blocks: [] };

/** Makes one decision of the guards' verdicts. */
export function judge(session: Session, action: Action, outcomes: Outcome[], canAsk: boolean): Judgement {
  const standing = [{ name: "cuecard", verdict: userCommandVerdict(session, action) }, ...outcomes].flatMap(
    ({ name, verdict }) => (verdict && stands(session, action, name, verdict) ? [{ name, verdict }] : []),
  );
  if (standing.length === 0) return PASS;
  const decision = standing.some(({ verdict }) => verdict.decision === "deny") ? "deny" : "ask";
  const sent = standing.filter(({ verdict }) => verdict.decision === decision);
  for (const { name, verdict } of sent) {
    if (verdict.once !== undefined) session.spend(`refused ${name} ${verdict.once}`);
    session.log.push({
      what: "refused",
      subject: name,
      why: `${decision}: ${withoutArguments(verdict.reason, action)}`,
    });
  }
  const reasons = sent.map(({ verdict }) => defuse(verdict.reason));
  const blocks: Judgement["blocks"] = sent.map(({ name, verdict }) => [name, verdict.blocks ?? []]);
  if (decision === "deny" || canAsk) return { decision, reason: reasons.join("\n"), reasons, blocks };
  const paths = new Set(sent.flatMap(({ verdict }) => verdict.paths ?? action.writes));
  return { decision: "deny", reason: [...reasons, askInWords(session, [...paths])].join("\n"), reasons, blocks };
}

function userCommandVerdict(session: Session, action: Action): Verdict | undefined {
  const invokes = (action.invokes ?? []).filter((words) => !hasOption(words, /^(--help|-h)$/));
  const path = [...USER_COMMANDS, ...session.setup.userCommands].find((each) =>
    invokes.some((words) =>
      each.every((word, index) =>
        word.startsWith("--") ? hasOption(words, new RegExp(`^${word}(=|$)`)) : words[index] === word,
      ),
    ),
  );
  if (!path) return undefined;
  const reason = `Only the user may run \`cuecard ${path.join(" ")}\`. If it is needed, ask them to run it.`;
  return { decision: "deny", reason };
}

function hasOption(words: string[], option: RegExp): boolean {
  return words.slice(0, words.includes("--") ? words.indexOf("--") : undefined).some((word) => option.test(word));
}

function stands(session: Session, action: Action, name: string, verdict: Verdict): boolean {
  // A refusal that cannot be recorded as made would be made for ever.
  if (
    verdict.once !== undefined &&
    (session.mode === "unsaved" || session.isSpent(`refused ${name} ${verdict.once}`))
  ) {
    return false;
  }
  const paths = verdict.paths ?? action.writes;
  if (verdict.decision === "deny" || paths.length === 0) return true;
  const allowed = openAllowances(session.transaction).value.filter(({ until }) => until > Date.now());
  return !paths.every((path) => allowed.some((allowance) => covers(allowance.path, path)));
}

function covers(allowed: string, path: string): boolean {
  return path === allowed || path.startsWith(`${allowed}/`) || (allowed === "." && !isAbsolute(path));
}

function askInWords(session: Session, paths: string[]): string {
  const request = "This needs the user's decision, so ask them and do not try another way.";
  const cli = session.project.cli();
  if (!cli || paths.length === 0) return request;
  const absolute = paths.map((path) => (isAbsolute(path) ? path : join(session.project.root, path)));
  const named = absolute.length > MOST_PATHS_NAMED ? [commonDirectory(absolute)] : absolute;
  return defuse(`${request} To agree, they run: ${cli} allow ${named.map(shellQuote).join(" ")}`);
}

function commonDirectory(paths: string[]): string {
  const parts = (paths[0] ?? "").split(/[\\/]/);
  const holdsAll = (): boolean =>
    paths.every((path) => `${path.replaceAll("\\", "/")}/`.startsWith(`${parts.join("/")}/`));
  while (parts.length > 1 && !holdsAll()) parts.pop();
  return parts.join("/") || "/";
}
