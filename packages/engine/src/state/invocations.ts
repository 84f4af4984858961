import { isAbsolute } from "node:path";
import { type AgentIdentity, type CommandInput, hashText, isRecord } from "@cuecard/core";
import type { Project } from "../project.ts";
import { fileStore, type Store } from "./store.ts";
import { type Document, type Format, Transaction } from "./transaction.ts";
import { listOtherWorktrees } from "./worktrees.ts";

// A command's process is not told who started it. But the hook before an agent's call sees the command, so it leaves
// a note that the command can find.

/** A cuecard command that an agent is about to run. */
interface Invocation extends AgentIdentity {
  /** A hash of each word, since the words may be private. */
  words: string[];
  /** In milliseconds since the epoch. */
  until: number;
  /** Set where the command may run in another project than the agent's. */
  mayLeave?: true;
}

/** A call may wait this long for the user's approval. */
const PENDING_MS = 10 * 60 * 1000;
const MOST_PENDING = 100;

const invocationsFormat: Format<Invocation[]> = {
  version: 1,
  isUserData: false,
  empty: () => [],
  accepts: (value) => Array.isArray(value) && value.every((item) => isRecord(item) && Array.isArray(item.words)),
};

function openInvocations(transaction: Transaction): Document<Invocation[]> {
  return transaction.open("invocations.json", invocationsFormat);
}

/** Notes the commands of a call that is about to run. */
export function beginInvocations(
  transaction: Transaction,
  invoker: AgentIdentity,
  commands: string[][],
  mayLeave: boolean,
): void {
  const document = openInvocations(transaction);
  const now = Date.now();
  const added = commands.map((words) => ({
    ...invoker,
    ...(mayLeave && { mayLeave }),
    words: words.map(hashText),
    until: now + PENDING_MS,
  }));
  document.value = [...document.value.filter(({ until }) => until > now), ...added].slice(-MOST_PENDING);
}

/** Forgets an agent's commands once they have run. With no `commands`, it forgets all of them. */
export function endInvocations(transaction: Transaction, invoker: AgentIdentity, commands?: string[][]): void {
  const document = openInvocations(transaction);
  const ended = commands?.map((words) => words.map(hashText).join());
  document.value = document.value.filter(({ conversation, agent, words }) => {
    const isOwn = conversation === invoker.conversation && agent === invoker.agent;
    return !isOwn || (ended !== undefined && !ended.includes(words.join()));
  });
}

/** The agent that is running the command at `path`. Of several, the one whose words fit the input best. */
export function findInvoker(project: Project, path: string[], input: CommandInput): AgentIdentity | undefined {
  const readPending = (store: Store): Invocation[] => openInvocations(new Transaction(store)).value;
  const visitors = listOtherStores(project)
    .flatMap(readPending)
    .filter(({ mayLeave }) => mayLeave);
  // Of two that fit equally well the later one wins, which is then this project's own agent.
  const pending = [...visitors, ...readPending(project.store)];
  const candidates = pending.filter(
    ({ words, until }) => until > Date.now() && path.every((word, index) => words[index] === hashText(word)),
  );
  const values = Object.values(input).flatMap((value) => [value].flat().map((each) => hashText(String(each))));
  const fit = ({ words }: Invocation): number => values.filter((value) => words.includes(value)).length;
  const best = candidates.sort((one, other) => fit(one) - fit(other)).at(-1);
  return best && { conversation: best.conversation, agent: best.agent, host: best.host };
}

/** The state of the projects that an agent may have come from: other worktrees, and where its shell is or last was. */
function listOtherStores(project: Project): Store[] {
  if (!project.stateDirectory) return [];
  const worktrees = listOtherWorktrees(project).filter(({ isRemoved }) => !isRemoved);
  const directories = [project.env.PWD, project.env.OLDPWD].flatMap((path) => (path && isAbsolute(path) ? [path] : []));
  const neighbours = directories.flatMap((directory) => project.openNeighbour(directory) ?? []);
  return [...worktrees.map(({ stateDirectory }) => fileStore(stateDirectory)), ...neighbours.map(({ store }) => store)];
}
