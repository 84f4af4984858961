import { type Diagnostic, MAIN_AGENT } from "@cuecard/core";
import type { Stage, Step } from "@cuecard/core/internal";
import type { Setup } from "../config/setup.ts";
import type { Project } from "../project.ts";
import { appendLog } from "../state/log.ts";
import { memoryStore, type Store } from "../state/store.ts";
import { Transaction } from "../state/transaction.ts";
import { type Mode, Session } from "./session.ts";
import { type FullReply, inWords, takeStep } from "./take-step.ts";

type FullPlay<Memory, Result> = (
  stage: Omit<Stage<Memory>, "take"> & { take(step: Step): Promise<FullReply>; session: Session },
) => Promise<Result>;

interface Attempt<Result> {
  result: Result;
  session: Session;
}

/** The stores that stand in for a project's own since it could not be written. */
const standIns = new WeakMap<Project, Store>();

/**
 * Plays one host event in one transaction. It is played without the lock, which the
 * usual event, changing nothing, never needs. Only if another process wrote meanwhile is it played again under it.
 */
export async function exchange<Memory, Result>(
  project: Project,
  setup: Setup,
  conversation: string,
  play: FullPlay<Memory, Result>,
): Promise<Result> {
  const overdue = new Map<string, Error>();
  const attempt = (store: Store, mode: Mode, fault?: Diagnostic): Promise<Attempt<Result>> =>
    playOn({ project, setup, id: conversation, mode, overdue, transaction: new Transaction(store) }, play, fault);
  const commit = async (store: Store, first: Attempt<Result>): Promise<Attempt<Result>> => {
    if (!first.session.transaction.hasChanges()) return first;
    return store.locked(async () => {
      const last = first.session.transaction.isOutdated() ? await attempt(store, "saved") : first;
      last.session.transaction.commit();
      return last;
    });
  };

  const store = standIns.get(project) ?? project.store;
  const first = await attempt(store, "saved");
  let last: Attempt<Result>;
  try {
    last = await commit(store, first);
  } catch (error) {
    const fault = (await import("../state/unsaved.ts")).unsavedDiagnostic(project.stateDirectory, error);
    if (project.isOneShot) last = await attempt(store, "unsaved", fault);
    else {
      const standIn = standIns.get(project) ?? memoryStore(store);
      standIns.set(project, standIn);
      last = await commit(standIn, await attempt(standIn, "saved", fault));
    }
  }
  appendLog(project.stateDirectory, last.session.log);
  if (last.session.addsLedger && project.stateDirectory)
    (await import("../state/sweep.ts")).sweep(project.stateDirectory);
  return last.result;
}

/** Plays on a new conversation and throws the state away. */
export async function rehearse<Result>(
  project: Project,
  setup: Setup,
  play: FullPlay<object, Result>,
): Promise<Result> {
  const transaction = new Transaction(project.store);
  return (await playOn({ project, setup, id: "dry-run", mode: "dry-run", overdue: new Map(), transaction }, play))
    .result;
}

async function playOn<Memory, Result>(
  facts: ConstructorParameters<typeof Session>[0],
  play: FullPlay<Memory, Result>,
  fault?: Diagnostic,
): Promise<Attempt<Result>> {
  const session = new Session(facts);
  if (fault) session.report(fault);
  const take = async (step: Step): Promise<FullReply> => {
    const reply = await takeStep(session, step);
    if (session.mode !== "unsaved") return reply;
    const { isFirstUnsaved } = await import("../state/unsaved.ts");
    const isNews = (message: string): boolean =>
      isFirstUnsaved(`${session.project.root} ${session.id} ${message}`) ?? step.event?.kind === "start";
    const messages = reply.messages.filter(isNews);
    return { ...reply, messages, diagnostics: reply.diagnostics.filter((each) => messages.includes(inWords(each))) };
  };
  const memoryOf = (agent = MAIN_AGENT): Partial<Memory> => session.agent(agent).memory as Partial<Memory>;
  return { result: await play({ memoryOf, take, session }), session };
}
