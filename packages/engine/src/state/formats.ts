import { type AgentIdentity, type Block, hashText, isRecord, MAIN_AGENT, type Slot } from "@cuecard/core";
import { emptyLedger, type Ledger } from "@cuecard/core/internal";
import type { Anchor } from "../config/file-names.ts";
import type { Document, Format, Transaction } from "./transaction.ts";

/** What is stored of one agent. */
export interface AgentRecord {
  ledger: Ledger;
  /** Each plugin's `context` state. */
  state: Record<string, unknown>;
  /** The versions of the `once` blocks that were spliced in for it. */
  spliced: string[];
  /** The host adapter's own. */
  memory: Record<string, unknown>;
  /** The revision of the config that every plugin last ran under. */
  setup?: string;
  /** The ids of the latest events that a resident engine committed. */
  receipts?: string[];
  /** A subagent's id, which its file's name does not always give back. */
  id?: string;
  compactions?: number;
  /** How many of its calls were refused, or stopped for the user's decision. */
  refusals?: number;
  /** Set on a subagent whose latest event was its stop. */
  hasStopped?: true;
}

export interface ConversationRecord {
  main: AgentRecord;
  id?: string;
  /** The id of the host of its latest event. */
  host?: string;
  /** The host's process, where that is known. */
  hostPid?: number;
  /** When it began, if it took the place of a conversation that the user cleared. */
  clearedAt?: number;
  /** Each plugin's `conversation` state. */
  state: Record<string, unknown>;
  /** Hashes of what happens once: refusals, objections, messages to the user. */
  spent: string[];
  window?: number;
  /** The anchor of the config at its latest event. */
  anchor?: Anchor;
  /** The roots of the other worktrees that it worked in before this one, whose guards follow it. */
  earlierRoots?: string[];
  /** How many times in a row each of the plugins' hooks has run out of time. */
  late?: Record<string, number>;
  /** How the agent reaches cuecard's commands, as found since the latest start. */
  reach?: { cli: string | undefined; hasTools: boolean } | undefined;
}

/** A block put in by `cuecard inject`, or by a program. */
export interface InjectedBlock extends Block {
  /** The one conversation that it is for. Left out, it is for all. */
  conversation?: string;
  /** Set where an agent, and not the user, put it in. */
  byAgent?: true;
  /** When it expires, in milliseconds since the epoch. */
  until?: number;
  /** When and in which project it was set, and by which agent if that is known. */
  origin?: { at: number; root: string; agent?: AgentIdentity };
}

export interface Allowance {
  path: string;
  /** In milliseconds since the epoch. */
  until: number;
}

export const ALLOWANCE_MS: number = 10 * 60 * 1000;

export const LEDGER_DIRECTORY = "conversations";

const emptyAgent = (): AgentRecord => ({ ledger: emptyLedger(), state: {}, spliced: [], memory: {} });

const isListOf = (value: unknown, ...keys: string[]): boolean =>
  Array.isArray(value) && value.every((item) => isRecord(item) && keys.every((key) => typeof item[key] === "string"));

function isAgent(value: unknown): boolean {
  if (!isRecord(value) || !isRecord(value.ledger) || !Array.isArray(value.spliced)) {
    return false;
  }
  if (!isRecord(value.state) || !isRecord(value.memory)) return false;
  const { wanted, held, waiting } = value.ledger;
  return isListOf(wanted, "key", "content") && isRecord(held) && isListOf(Object.values(held)) && isRecord(waiting);
}

export const agentFormat: Format<AgentRecord> = {
  version: 1,
  isUserData: false,
  commitOrder: 2,
  empty: emptyAgent,
  accepts: isAgent,
};

export const conversationFormat: Format<ConversationRecord> = {
  version: 1,
  // A block that is still owed is stored here, and may quote the user's prompts.
  private: true,
  isUserData: false,
  commitOrder: 1,
  empty: () => ({ main: emptyAgent(), state: {}, spent: [] }),
  accepts: (value) => isRecord(value) && isAgent(value.main) && isRecord(value.state) && Array.isArray(value.spent),
};

const injectedFormat: Format<InjectedBlock[]> = {
  version: 1,
  isUserData: true,
  empty: () => [],
  accepts: (value) => isListOf(value, "id", "name", "content"),
};

const allowancesFormat: Format<Allowance[]> = {
  version: 1,
  isUserData: false,
  empty: () => [],
  accepts: (value) => isListOf(value, "path"),
};

const pluginFormat: Format<unknown> = { version: 1, isUserData: true, empty: () => undefined, accepts: () => true };

/** A file name for an id that a host chose, safe on any file system and in any letter case. */
function fileNameOf(id: string): string {
  return /^[a-z0-9-]{1,64}$/.test(id) ? id : `${id.replace(/[^\w-]/g, "").slice(0, 48)}_${hashText(id)}`;
}

/** The file that holds an agent's ledger, from the state directory. */
export function nameLedger(conversation: string, agent: string = MAIN_AGENT): string {
  const subagent = agent === MAIN_AGENT ? "" : `.${fileNameOf(agent)}`;
  return `${LEDGER_DIRECTORY}/${fileNameOf(conversation)}${subagent}.json`;
}

export const openConversation = (transaction: Transaction, id: string): Document<ConversationRecord> =>
  transaction.open(nameLedger(id), conversationFormat);

export const openSubagent = (transaction: Transaction, conversation: string, id: string): Document<AgentRecord> =>
  transaction.open(nameLedger(conversation, id), agentFormat);

export const openInjected = (transaction: Transaction): Document<InjectedBlock[]> =>
  transaction.open("data/inject.json", injectedFormat);

/** The spliced blocks that have not expired. */
export function readInjected(transaction: Transaction): InjectedBlock[] {
  return openInjected(transaction).value.filter(({ until }) => until === undefined || until > Date.now());
}

export const openAllowances = (transaction: Transaction): Document<Allowance[]> =>
  transaction.open("allowed.json", allowancesFormat);

/** The allowances that hold now. One that would last longer than any that the user can give is not theirs. */
export function readAllowances(transaction: Transaction): Allowance[] {
  const now = Date.now();
  return openAllowances(transaction).value.filter(({ until }) => until > now && until <= now + ALLOWANCE_MS);
}

export const openPluginData = (transaction: Transaction, plugin: string): Document<unknown> =>
  transaction.open(`data/${plugin}.json`, pluginFormat);

/** A slot that copies in both directions, so that nothing changes except through `set`. */
export function slotOver(read: () => unknown, write: (value: unknown) => void): Slot {
  const copy = (value: unknown): unknown => (value === undefined ? undefined : JSON.parse(JSON.stringify(value)));
  return { get: <T>() => copy(read()) as T | undefined, set: (value) => write(copy(value)) };
}
