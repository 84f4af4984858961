import type { Records, Slot } from "@cuecard/core";
import type { Document, Format, Transaction } from "./transaction.ts";

/** Leaves room for the ending of a temporary file within the 255 bytes of a file name. */
const NAME_LIMIT = 220;
const ENDING = ".json";

const recordFormat: Format<unknown> = {
  version: 1,
  isUserData: false,
  private: true,
  empty: () => undefined,
  accepts: () => true,
};

/** Capitals are escaped too, since some file systems ignore letter case. */
function encodeKey(key: string): string {
  const name = key.replace(/[^a-z0-9_-]/g, (char) => `%${char.charCodeAt(0).toString(16)}.`);
  if (name === "" || name.length > NAME_LIMIT) throw new Error("a record's key is empty or too long");
  return name;
}

function decodeKey(name: string): string {
  return name.replace(/%([0-9a-f]+)\./g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** A plugin's records within a transaction. `toSlot` decides when what is set reaches the document. */
export function openRecords(
  transaction: Transaction,
  plugin: string,
  toSlot: (document: Document<unknown>) => Slot,
): Records {
  const folder = `records/${plugin}`;
  const slots = new Map<string, Slot>();
  return {
    open(key) {
      const slot = slots.get(key) ?? toSlot(transaction.open(`${folder}/${encodeKey(key)}${ENDING}`, recordFormat));
      slots.set(key, slot);
      return slot;
    },
    list() {
      const files = transaction.list(folder).filter(({ name }) => name.endsWith(ENDING));
      return files.map(({ name, changedAt }) => ({ key: decodeKey(name.slice(0, -ENDING.length)), changedAt }));
    },
  };
}
