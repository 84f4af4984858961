import { type FullContext, MAIN_AGENT, oneLine } from "@cuecard/core";
import type { Outcome } from "../checks/check.ts";
import { findChecks } from "../checks/find-checks.ts";
import { findOpenFailures, isSame } from "../checks/open-failures.ts";
import { readOutcome } from "../checks/read-outcome.ts";
import { type Owner, readHead, updateTurn } from "../record/store.ts";
import { mergeFiles, type Turn } from "../record/turn.ts";
import { sanitise } from "../text/sanitise.ts";
import { readBranch } from "./branch.ts";
import { listChangedFiles } from "./changed-files.ts";

// What one turn may hold. The latest are kept.
const MOST_FILES = 300;
const MOST_OUTCOMES = 20;
const MOST_ANSWERS = 20;
const MOST_TODOS = 30;
// In characters.
const ANSWER_LIMIT = 2000;
const LINE_LIMIT = 200;
const MESSAGE_LIMIT = 2000;

/** Adds what a tool call, a stop or a compaction tells of the work to the turn in progress. */
export function recordWork(context: FullContext<unknown>, owner: Owner): void {
  const { event, state } = context;
  const files = listChangedFiles(event, context.root);
  const outcome = findOutcome(context);
  const answers = (event.answers ?? []).slice(-MOST_ANSWERS).map(({ question, answer }) => ({
    question: toLine(question),
    answer: sanitise(answer, ANSWER_LIMIT),
  }));
  const latest = readLatestFacts(context);
  const hasWork = files.length > 0 || outcome || answers.length > 0 || Object.keys(latest).length > 0;
  // An event that only tells the branch begins no record.
  if (!hasWork && (event.kind === "after-tool" || !readHead(state.records, owner.conversation))) return;

  const branch = readBranch(context);
  updateTurn(state.records, owner, (turn) => ({
    ...turn,
    ...latest,
    ...(branch && { branch }),
    ...(files.length > 0 && { files: mergeFiles([...(turn.files ?? []), ...files]).slice(-MOST_FILES) }),
    ...(outcome && { outcomes: addOutcome(turn.outcomes ?? [], outcome) }),
    ...(answers.length > 0 && { answers: [...(turn.answers ?? []), ...answers].slice(-MOST_ANSWERS) }),
  }));
}

/** The facts of which only the latest counts. */
function readLatestFacts({ event }: FullContext<unknown>): Pick<Turn, "plan" | "lastMessage" | "todos"> {
  if (event.agent !== MAIN_AGENT || event.succeeded === false) return {};
  const open = event.todos?.filter(({ status }) => status !== "done").slice(0, MOST_TODOS);
  return {
    ...(event.approvedPlan && { plan: oneLine(event.approvedPlan, 1000) }),
    ...(event.lastMessage && { lastMessage: sanitise(event.lastMessage, MESSAGE_LIMIT) }),
    ...(open && { todos: open.map(({ text, status }) => ({ text: toLine(text), status })) }),
  };
}

function findOutcome({ event, cwd, root }: FullContext<unknown>): Outcome | undefined {
  const toPosix = (path: string): string => path.replaceAll("\\", "/").replace(/^[a-z]:/i, "");
  const found = event.action ? findChecks(event.action, toPosix(cwd), toPosix(root)) : [];
  return found.length > 0 ? readOutcome(event, found) : undefined;
}

/** A pass is kept too, since it may clear a failure of an earlier turn. */
function addOutcome(earlier: Outcome[], outcome: Outcome): Outcome[] {
  const isRepeated = ({ checks }: Outcome): boolean =>
    outcome.passed && checks.every((check) => outcome.checks.some((other) => isSame(check, other)));
  const passes = earlier.filter((each) => each.passed && !isRepeated(each));
  const failures = findOpenFailures([...earlier, outcome]);
  return [
    ...[...passes, ...(outcome.passed ? [outcome] : [])].slice(-MOST_OUTCOMES),
    ...failures.slice(-MOST_OUTCOMES),
  ];
}

function toLine(text: string): string {
  return oneLine(sanitise(text, 10 * LINE_LIMIT), LINE_LIMIT);
}
