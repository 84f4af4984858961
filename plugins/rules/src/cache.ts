import { readSettledStamp, UNSETTLED } from "@cuecard/files";

/** A map for a process that lives long. It is emptied when the sizes of its values pass a limit. */
export class BoundedCache<Value> {
  readonly #values = new Map<string, Value>();
  readonly #limit: number;
  #size = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  set(key: string, value: Value, size: number): Value {
    this.#size += key.length + size;
    if (this.#size > this.#limit) {
      this.#values.clear();
      this.#size = key.length + size;
    }
    this.#values.set(key, value);
    return value;
  }
}

const MAX_CACHED_CHARACTERS = 4_000_000;

/** Wraps `read` so that a path is read again only when it has changed. `measure` estimates a value's characters. */
export function cacheByStamp<Value>(
  read: (path: string) => Value,
  measure: (value: Value) => number,
): (path: string) => Value {
  const entries = new BoundedCache<{ stamp: string; value: Value }>(MAX_CACHED_CHARACTERS);
  return (path) => {
    const stamp = readSettledStamp(path);
    const known = entries.get(path);
    if (known?.stamp === stamp) return known.value;
    const value = read(path);
    if (stamp !== UNSETTLED) entries.set(path, { stamp, value }, measure(value));
    return value;
  };
}
