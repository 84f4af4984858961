import { type Block, DiagnosticError, messageOf } from "@cuecard/core";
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
} from "./state/formats.ts";
import { Transaction, transact } from "./state/transaction.ts";

/** A block to splice in. Its id is made from its name unless given. */
export type BlockInput = Omit<Block, "id"> & { id?: string };

const CONTENT_LIMIT = 1024 * 1024;

/** Adds a block, in place of any with its id for the same conversations. */
export async function inject(
  project: Project,
  input: BlockInput,
  { conversation, byAgent }: { conversation?: string; byAgent?: boolean } = {},
): Promise<InjectedBlock> {
  const id = input.id ?? idOfName(String(input.name));
  const block: InjectedBlock = {
    id,
    ...input,
    ...(conversation === undefined ? {} : { conversation }),
    ...(byAgent && { byAgent }),
  };
  try {
    checkedBlocks([block]);
    if (!block.content.trim()) throw new Error("it has no text");
    if (block.content.length > CONTENT_LIMIT) throw new Error("its text is over the limit of 1 MB");
  } catch (error) {
    const message = `The block cannot be spliced in: ${messageOf(error).replace("it returned a block whose", "its")}.`;
    throw new DiagnosticError({ code: "block_invalid", message, fix: "Give it a name, and a text of up to 1 MB." });
  }
  return transact(project.store, (transaction) => {
    const { value: blocks } = openInjected(transaction);
    const at = blocks.findIndex((other) => other.id === id && other.conversation === conversation);
    blocks[at < 0 ? blocks.length : at] = block;
    return block;
  });
}

/** Removes the spliced blocks with this name or id: those of one conversation, or else all. */
export function withdraw(project: Project, name: string, conversation?: string): Promise<InjectedBlock[]> {
  const isNamed = (block: InjectedBlock): boolean =>
    (block.id === name || idOfName(block.name) === idOfName(name)) &&
    (conversation === undefined || block.conversation === conversation);
  return transact(project.store, (transaction) => {
    const document = openInjected(transaction);
    const removed = document.value.filter(isNamed);
    document.value = document.value.filter((block) => !isNamed(block));
    return removed;
  });
}

export const listInjected = (project: Project): InjectedBlock[] => openInjected(new Transaction(project.store)).value;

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
