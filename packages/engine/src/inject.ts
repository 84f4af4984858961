import { type AgentIdentity, type Block, DiagnosticError, messageOf } from "@cuecard/core";
import { resolveSpellings } from "./action/spellings.ts";
import { idOfName } from "./config/compiled-config.ts";
import { checkedBlocks } from "./plugins/results.ts";
import type { Project } from "./project.ts";
import {
  ALLOWANCE_MS,
  type Allowance,
  type InjectedBlock,
  openAllowances,
  openInjected,
  readAllowances,
  readInjected,
} from "./state/formats.ts";
import { fileStore, type Store } from "./state/store.ts";
import { Transaction, transact } from "./state/transaction.ts";
import { listOtherWorktrees } from "./state/worktrees.ts";

/** A block to splice in. Its id is made from its name unless given. */
export type BlockInput = Omit<Block, "id"> & { id?: string };

export interface InjectOptions {
  /** The one conversation that the block is for. */
  conversation?: string;
  /** Reaches every worktree of the clone. */
  all?: boolean;
  /** When the block is withdrawn, in milliseconds since the epoch. */
  until?: number;
  /** With `true`, or the agent that sets it, the model is told that the block is not the user's word. */
  byAgent?: boolean | AgentIdentity;
}

const CONTENT_LIMIT = 1024 * 1024;

/** Adds a block, in place of any with its id for the same conversations. */
export async function inject(
  project: Project,
  input: BlockInput,
  { conversation, byAgent, all, until }: InjectOptions = {},
): Promise<InjectedBlock> {
  const id = input.id ?? idOfName(String(input.name));
  const block: InjectedBlock = {
    id,
    ...input,
    ...(conversation === undefined ? {} : { conversation }),
    ...(byAgent && { byAgent: true }),
    ...(until !== undefined && { until }),
  };
  try {
    checkedBlocks([block]);
    if (until !== undefined && Number.isNaN(new Date(until).getTime())) throw new Error("its until is not a time");
    if (!block.content.trim()) throw new Error("it has no text");
    if (block.content.length > CONTENT_LIMIT) throw new Error("its text is over the limit of 1 MB");
  } catch (error) {
    const message = `The block cannot be injected: ${messageOf(error).replace("it returned a block whose", "its")}.`;
    throw new DiagnosticError({ code: "block_invalid", message, fix: "Give it a name, and a text of up to 1 MB." });
  }
  const origin = { at: Date.now(), root: project.root, ...(typeof byAgent === "object" && { agent: byAgent }) };
  const isReplaced = (other: InjectedBlock): boolean => other.id === id && other.conversation === conversation;
  await transact(all ? project.openCloneStore() : project.store, (transaction) => {
    const blocks = readInjected(transaction);
    const at = blocks.findIndex(isReplaced);
    blocks[at < 0 ? blocks.length : at] = { ...block, origin };
    openInjected(transaction).value = blocks;
  });
  if (all) for (const { store } of listWorktreeStores(project)) await removeBlocks(store, isReplaced);
  return block;
}

/**
 * Removes the spliced blocks with this name or id: those of one conversation, or else all. It takes this worktree's,
 * or the clone's if there are none. With `all`, it takes the clone's and those of every worktree.
 */
export async function withdraw(
  project: Project,
  name: string,
  { conversation, all }: Pick<InjectOptions, "conversation" | "all"> = {},
): Promise<InjectedBlock[]> {
  const isNamed = (block: InjectedBlock): boolean =>
    (block.id === name || idOfName(block.name) === idOfName(name)) &&
    (conversation === undefined || block.conversation === conversation);
  const removed = await removeBlocks(project.store, isNamed, true);
  if (removed.length > 0 && !all) return removed;
  const others = all ? listWorktreeStores(project).map(({ store }) => store) : [];
  for (const store of [project.openCloneStore(), ...others]) removed.push(...(await removeBlocks(store, isNamed)));
  return removed;
}

/** A store that has no such block is left alone, unless `alwaysLock` is set. */
async function removeBlocks(
  store: Store,
  matches: (block: InjectedBlock) => boolean,
  alwaysLock = false,
): Promise<InjectedBlock[]> {
  if (!alwaysLock && !readInjected(new Transaction(store)).some(matches)) return [];
  return transact(store, (transaction) => {
    const blocks = readInjected(transaction);
    openInjected(transaction).value = blocks.filter((block) => !matches(block));
    return blocks.filter(matches);
  });
}

function listWorktreeStores(project: Project): { root: string; store: Store }[] {
  const others = listOtherWorktrees(project).filter(({ isRemoved }) => !isRemoved);
  return [project, ...others.map(({ root, stateDirectory }) => ({ root, store: fileStore(stateDirectory) }))];
}

/** The blocks that hold in this worktree: the clone's, and then its own. */
export function listInjected(project: Project): InjectedBlock[] {
  const blocks = [project.openCloneStore(), project.store].flatMap((store) => readInjected(new Transaction(store)));
  return blocks.map(({ origin: _origin, ...block }) => block);
}

/** Every block of the clone, each with the root of its worktree if it is for only one. */
export function listInjectedInClone(project: Project): { root: string | undefined; block: InjectedBlock }[] {
  const places = [{ root: undefined, store: project.openCloneStore() }, ...listWorktreeStores(project)];
  return places.flatMap(({ root, store }) => readInjected(new Transaction(store)).map((block) => ({ root, block })));
}

/** Lets writes to the paths, and to anything under them, pass an `ask` for ten minutes. Gives all that hold now. */
export function allow(project: Project, paths: string[], cwd: string): Promise<Allowance[]> {
  const spellings = paths.flatMap((path) => resolveSpellings(path, { ...project, cwd }, true));
  return transact(project.store, (transaction) => {
    const document = openAllowances(transaction);
    const now = Date.now();
    const others = readAllowances(transaction).filter(({ path }) => !spellings.includes(path));
    document.value = [...others, ...spellings.map((path) => ({ path, until: now + ALLOWANCE_MS }))];
    return document.value;
  });
}

export const listAllowances = (project: Project): Allowance[] => readAllowances(new Transaction(project.store));
