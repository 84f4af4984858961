import { ANCHORS, type Anchor } from "../config/file-names.ts";
import { findCloneState, listCloneStates } from "./directories.ts";
import { fileStore, type Store } from "./store.ts";
import { type Document, type Format, Transaction } from "./transaction.ts";

// Which conversations a project has had, and on which config. It is backed up, unlike their ledgers, so a conversation
// is still known after `git clean` has taken both the config and the state.

type Anchors = [conversation: string, anchor: Anchor][];

const MOST_CONVERSATIONS = 100;

const anchorsFormat: Format<Anchors> = {
  version: 1,
  isUserData: false,
  empty: () => [],
  accepts: (value) => Array.isArray(value) && value.every(Array.isArray),
};

const openAnchors = (transaction: Transaction): Document<Anchors> => transaction.open("anchors.json", anchorsFormat);

export const isStronger = (one: Anchor, other: Anchor): boolean => ANCHORS.indexOf(one) > ANCHORS.indexOf(other);

/** The strongest anchor that a conversation has had here. */
export function readAnchor(store: Store, conversation: string): Anchor | undefined {
  return openAnchors(new Transaction(store)).value.find(([id]) => id === conversation)?.[1];
}

export function noteAnchor(transaction: Transaction, conversation: string, anchor: Anchor): void {
  const document = openAnchors(transaction);
  const earlier = document.value.find(([id]) => id === conversation)?.[1];
  if (earlier && !isStronger(anchor, earlier)) return;
  const others = document.value.filter(([id]) => id !== conversation);
  document.value = [...others.slice(1 - MOST_CONVERSATIONS), [conversation, anchor]];
}

/** The roots of the clone's other projects that this conversation has worked in. */
export function findEarlierRoots(root: string, conversation: string): string[] {
  const own = findCloneState(root);
  const others = listCloneStates(root).filter(({ directory, isRemoved }) => directory !== own && !isRemoved);
  return others.filter(({ directory }) => readAnchor(fileStore(directory), conversation)).map((state) => state.root);
}
