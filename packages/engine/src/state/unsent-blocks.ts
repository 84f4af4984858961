import { conversationFormat, LEDGER_DIRECTORY, nameLedger } from "./formats.ts";
import type { Store } from "./store.ts";
import { type Transaction, transact } from "./transaction.ts";

/** Deletes a plugin's `once` blocks from the main agent's ledger of one conversation, or of all. */
export function dropUnsentBlocks(store: Store, plugin: string, conversation?: string): Promise<void> {
  return transact(store, (transaction) => {
    const names = conversation === undefined ? listMainLedgers(transaction) : [nameLedger(conversation)];
    for (const name of names) {
      const { value, isNew } = transaction.open(name, conversationFormat);
      if (isNew) continue;
      const { ledger } = value.main;
      ledger.wanted = ledger.wanted.filter(({ source, lifetime }) => source !== plugin || lifetime !== "once");
    }
  });
}

function listMainLedgers(transaction: Transaction): string[] {
  // A subagent's ledger has a second dot in its name.
  const files = transaction.list(LEDGER_DIRECTORY).filter(({ name }) => /^[^.]+\.json$/.test(name));
  return files.map(({ name }) => `${LEDGER_DIRECTORY}/${name}`);
}
