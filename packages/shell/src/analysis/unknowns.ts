import type { Budget } from "./budget.ts";

/** Text that is worked out only if something uses it, such as a program's output. It may hold unknowns. */
export type Stream = () => string;

// Noncharacters: an unknown travels inside plain strings, and survives being parsed again by `sh -c` or `eval`.
const OPEN = "\ufdd0";
const CLOSE = "\ufdd1";
const UNKNOWN = /\ufdd0(\d+)\ufdd1/g;

export function isKnown(text: string): boolean {
  return !text.includes(OPEN);
}

export function isWhollyUnknown(text: string): boolean {
  return text.startsWith(OPEN) && text.indexOf(CLOSE) === text.length - 1;
}

/** The text before the first unknown. */
export function knownStart(text: string): string {
  return text.split(OPEN, 1)[0] ?? "";
}

/** The text after the last unknown. */
export function knownEnd(text: string): string {
  return text.slice(text.lastIndexOf(CLOSE) + 1);
}

/** The placeholder of each unknown in the text. */
export function placeholdersIn(text: string): string[] {
  return isKnown(text) ? [] : (text.match(UNKNOWN) ?? []);
}

export function memoized(stream: Stream): Stream {
  let text: string | undefined;
  return () => {
    text ??= stream();
    return text;
  };
}

/** The values that cannot be known without running the command, such as `$USER` or `$(date)`. */
export class Unknowns {
  readonly #entries: { source: string; guess: Stream | undefined }[] = [];
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** A placeholder for a value. `guess` gives text that the value is likely drawn from. */
  add(source: string, guess?: Stream): string {
    return `${OPEN}${this.#entries.push({ source, guess: guess && memoized(guess) }) - 1}${CLOSE}`;
  }

  /** The text with each unknown as it was written. */
  show(text: string): string {
    return this.#replace(text, (index) => this.#entries[index]?.source.replace(UNKNOWN, "…") ?? "");
  }

  /** The text with each unknown replaced by its guess, or by nothing. */
  reveal(text: string): string {
    return this.#replace(text, (index) =>
      this.#budget.nested(() => this.reveal(this.#entries[index]?.guess?.() ?? "")),
    );
  }

  /** The text with its first unknown replaced by each word of the guess in turn, and any others by nothing. */
  candidates(text: string, limit: number): string[] {
    const start = text.indexOf(OPEN);
    const end = text.indexOf(CLOSE, start) + 1;
    if (start < 0 || end === 0) return [];
    const guess = this.reveal(text.slice(start, end));
    const after = text.slice(end).replace(UNKNOWN, "");
    const words = new Set([...guess.split(/[\r\n\0]+/, limit), ...guess.split(/[\s\0"',:;=()[\]]+/, limit)]);
    return [...words].filter((word) => word && word.length < 1000).map((word) => text.slice(0, start) + word + after);
  }

  #replace(text: string, replacement: (index: number) => string): string {
    if (isKnown(text)) return text;
    return text.replace(UNKNOWN, (_, index: string) => {
      const value = replacement(Number(index));
      this.#budget.spend(value.length + 10);
      return value;
    });
  }
}
