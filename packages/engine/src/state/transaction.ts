import { type Diagnostic, DiagnosticError, isRecord, messageOf } from "@cuecard/core";
import { errorCode } from "@cuecard/files";
import { STATE_DIRECTORY } from "./directories.ts";
import type { Store } from "./store.ts";

/** A kind of stored file. Each is `{"version": N, "value": …}`. */
export interface Format<T> {
  version: number;
  /** Users' data: written durably with a spare copy, set aside when damaged, and left alone when newer. */
  isUserData: boolean;
  /** Only its owner may read it, and it is deleted when its value is `undefined`. */
  private?: boolean;
  /** Files with a higher number are written later. The default is 0. */
  commitOrder?: number;
  empty(): T;
  accepts(value: unknown): boolean;
}

/** An open file. Change `value` in place or replace it; the transaction writes what differs. */
export interface Document<T> {
  value: T;
  readonly isNew: boolean;
}

interface Entry {
  document: Document<unknown>;
  format: Format<unknown>;
  stored: string | undefined;
  /** The value's text when opened. */
  opened: string;
  condition: "sound" | "damaged" | "newer";
}

export class Transaction {
  readonly diagnostics: Diagnostic[] = [];
  readonly #store: Store;
  readonly #entries = new Map<string, Entry>();

  constructor(store: Store) {
    this.#store = store;
  }

  open<T>(name: string, format: Format<T>): Document<T> {
    let entry = this.#entries.get(name);
    if (!entry) {
      entry = this.#read(name, format);
      this.#entries.set(name, entry);
    }
    return entry.document as Document<T>;
  }

  list(folder: string): ReturnType<Store["list"]> {
    return this.#store.list(folder);
  }

  hasChanges(): boolean {
    return this.#changes().length > 0;
  }

  /** Whether another process has written a file since this transaction read it. */
  isOutdated(): boolean {
    return [...this.#entries].some(([name, entry]) => this.#store.read(name) !== entry.stored);
  }

  /** Throws if a change to users' data would be dropped because a newer cuecard wrote the file. */
  assertWritable(): void {
    for (const [name, entry] of this.#entries) {
      if (entry.condition === "newer" && entry.format.isUserData)
        throw new DiagnosticError(newerDiagnostic(describe(this.#store, name)));
    }
  }

  /** Call under the store's lock. Ledgers go last, so a kill in between costs only a repeated block. */
  commit(): void {
    for (const { name, entry, text } of this.#changes()) {
      const { isUserData } = entry.format;
      if (isUserData && entry.condition === "damaged") this.#store.setAside(name);
      if (entry.format.private && entry.document.value === undefined) this.#store.remove(name);
      else this.#store.write(name, text, { durable: isUserData, ...(entry.format.private && { mode: 0o600 }) });
      if (isUserData) this.#store.write(spareOf(name), text, { durable: true });
    }
  }

  #changes(): { name: string; entry: Entry; text: string }[] {
    const changes = [...this.#entries].flatMap(([name, entry]) => {
      if (entry.condition === "newer" && entry.format.isUserData) return [];
      const text = serialize(entry.format, entry.document.value);
      return text === entry.opened && entry.condition === "sound" ? [] : [{ name, entry, text }];
    });
    return changes.sort((a, b) => (a.entry.format.commitOrder ?? 0) - (b.entry.format.commitOrder ?? 0));
  }

  #read(name: string, format: Format<unknown>): Entry {
    const stored = this.#store.read(name);
    const parsed = parse(stored, format);
    let { value } = parsed;
    if (parsed.condition === "newer") this.diagnostics.push(newerDiagnostic(describe(this.#store, name)));
    if (parsed.condition === "damaged") {
      const spare = format.isUserData ? parse(this.#store.read(spareOf(name)) ?? "", format) : undefined;
      if (spare) value = spare.value;
      this.diagnostics.push(damagedDiagnostic(describe(this.#store, name), spare?.condition));
    }
    const opened = stored !== undefined && parsed.condition === "sound" ? stored : serialize(format, value);
    const isNew = stored === undefined || parsed.condition !== "sound";
    return { document: { value, isNew }, format, stored, opened, condition: parsed.condition };
  }
}

const spareOf = (name: string): string => `${name}.spare`;

const serialize = (format: Format<unknown>, value: unknown): string =>
  JSON.stringify({ version: format.version, value });

function parse(text: string | undefined, format: Format<unknown>): Pick<Entry, "condition"> & { value: unknown } {
  if (text === undefined) return { condition: "sound", value: format.empty() };
  try {
    const stored: unknown = JSON.parse(text.replace(/^\ufeff/, ""));
    if (isRecord(stored) && typeof stored.version === "number") {
      if (stored.version > format.version) return { condition: "newer", value: format.empty() };
      if (format.accepts(stored.value)) return { condition: "sound", value: stored.value };
    }
  } catch {
    // Reported by the caller, as for any other damage.
  }
  return { condition: "damaged", value: format.empty() };
}

const describe = ({ label = STATE_DIRECTORY }: Store, name: string): string => `${label}/${name}`;

function newerDiagnostic(target: string): Diagnostic {
  const message = `${target} was written by a newer cuecard, so this one does not use it.`;
  return { severity: "warning", code: "state_too_new", message, target, fix: "Upgrade cuecard." };
}

function damagedDiagnostic(target: string, spare: Entry["condition"] | undefined): Diagnostic {
  const base = { severity: "warning", code: "state_damaged", target } as const;
  if (!spare) return { ...base, message: `${target} was damaged, so some blocks may be sent again.` };
  const message = `${target} was damaged and is kept as ${target}.damaged-N.`;
  if (spare === "sound") return { ...base, message: `${message} Its spare copy is in use.` };
  return { ...base, message, fix: "Mend that file and move it back, or enter its data again." };
}

/** Changes users' data under the lock. A change that changes nothing works where no lock can be made, too. */
export async function transact<T>(store: Store, change: (transaction: Transaction) => T): Promise<T> {
  let stage: "locking" | "changing" | "writing" = "locking";
  const apply = (transaction: Transaction): T => {
    const result = change(transaction);
    transaction.assertWritable();
    return result;
  };
  const applyAndCommit = async (): Promise<T> => {
    const transaction = new Transaction(store);
    stage = "changing";
    const result = apply(transaction);
    stage = "writing";
    transaction.commit();
    return result;
  };
  try {
    // Unlike a hook, a command has no host that would give up on it, so it waits for as long as the queue moves.
    return await store.locked(applyAndCommit, { waitsInQueue: true });
  } catch (error) {
    if ((stage as string) === "changing" || error instanceof DiagnosticError) throw error;
    if (stage === "locking") {
      const transaction = new Transaction(store);
      const result = apply(transaction);
      if (!transaction.hasChanges()) return result;
    }
    throw new DiagnosticError({
      code: "state_unwritable",
      message: `${store.label ?? STATE_DIRECTORY} cannot be written (${errorCode(error) ?? messageOf(error)}).`,
      fix: "Make it a writable directory, or free some disk space, and try again.",
    });
  }
}
