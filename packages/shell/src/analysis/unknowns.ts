import type { UnlistedWrites } from "@cuecard/core";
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
  readonly #entries: { source: string; guess?: Stream | undefined; unlisted?: UnlistedWrites }[] = [];
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** A placeholder for a value. `guess` gives text that the value is likely drawn from. */
  add(source: string, guess?: Stream): string {
    return `${OPEN}${this.#entries.push({ source, guess: guess && memoized(guess) }) - 1}${CLOSE}`;
  }

  /**
   * The last item of a list of files that a limit cut short, which stands for the rest. `prefix` is how the list spells
   * its directory, `paths` are the absolute places that were not looked at, and `name` is a glob that the files match.
   */
  addUnlisted(prefix: string, paths: string[], name?: string): string[] {
    if (paths.length === 0) return [];
    // Only the simplest globs mean the same in the shell as in gitignore's syntax.
    const unlisted = name && /^[\w.*?-]+$/.test(name) ? { paths, names: [name] } : { paths };
    const index = this.#entries.push({ source: "…", unlisted }) - 1;
    return [`${prefix.replace(/\/?$/, "/")}${OPEN}${index}${CLOSE}`];
  }

  /** What the text's unknowns stand for, where they end a list that was cut short. */
  findUnlisted(text: string): UnlistedWrites[] {
    return [...text.matchAll(UNKNOWN)].flatMap(([, index]) => this.#entries[Number(index)]?.unlisted ?? []);
  }

  /** The text with each unknown as it was written. */
  show(text: string): string {
    return this.#replace(text, (index) => this.#entries[index]?.source.replace(UNKNOWN, "…") ?? "");
  }

  /** The text with each unknown replaced by its guess, or by nothing. The end of a list that was cut short stays. */
  reveal(text: string): string {
    return this.#replace(text, (index) => {
      const entry = this.#entries[index];
      if (entry?.unlisted) return `${OPEN}${index}${CLOSE}`;
      return this.#budget.nested(() => this.reveal(entry?.guess?.() ?? ""));
    });
  }

  /** The text with its first unknown replaced by each line and each early word of the guess in turn, and any others by nothing. */
  candidates(text: string, wordLimit: number): string[] {
    const start = text.indexOf(OPEN);
    const end = text.indexOf(CLOSE, start) + 1;
    if (start < 0 || end === 0) return [];
    const guess = this.reveal(text.slice(start, end));
    const after = text.slice(end).replace(UNKNOWN, "");
    const words = new Set([...guess.split(/[\r\n\0]+/), ...guess.split(/[\s\0"',:;=()[\]]+/, wordLimit)]);
    // Only Windows reads a backslash as a separator, and a command may be judged for it anywhere.
    for (const word of words) if (word.includes("\\")) words.add(word.replaceAll("\\", "/"));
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
