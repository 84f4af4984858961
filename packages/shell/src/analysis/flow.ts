import type { ContentSearch } from "@cuecard/core";
import type { Budget } from "./budget.ts";
import { isKnown, knownEnd, knownStart, placeholdersIn, type Stream } from "./unknowns.ts";

/** Stands for what a program prints that is no mere text tool, such as a compiler. */
export const GENERATED: unique symbol = Symbol("generated");

/** Where a text comes from: a file by its absolute path, a search of a directory, or a program. */
export type Origin = string | ContentSearch | typeof GENERATED;

/**
 * Follows where text comes from and where it goes, without working the text out.
 * That tells a file that is shown from one that is only loaded, and a hand edit from a generator's output.
 */
export class Flow {
  /** The output of the command as a whole, which the model is shown. */
  readonly screen: Stream[] = [];
  /** The files that are given text from the command itself, or from text tools alone. */
  readonly edits = new Set<string>();
  /** The files whose variables the shell has taken in. */
  readonly loaded = new Set<string>();
  /** By stream, by an unknown's placeholder, or by the path of a file that the command fills. */
  readonly #origins = new Map<Stream | string, Origin[]>();
  readonly #budget: Budget;
  readonly #cwd: string;

  constructor(budget: Budget, cwd: string) {
    this.#cwd = cwd;
    this.#budget = budget;
  }

  /** Notes that a stream, an unknown or a file holds text from `origins`, and returns it. */
  mark<Holder extends Stream | string>(holder: Holder, origins: Origin[]): Holder {
    if (origins.length === 0) return holder;
    const all = [...(this.#origins.get(holder) ?? []), ...origins];
    this.#budget.spend(all.length);
    this.#origins.set(holder, [...new Set(all)]);
    return holder;
  }

  /** Notes what a file is filled with. */
  fill(path: string, origins: Origin[]): void {
    this.mark(path, origins);
    if (!origins.includes(GENERATED)) this.edits.add(path);
  }

  copy(source: string, destination: string): void {
    this.mark(destination, this.traceFile(source));
    if (this.edits.has(source)) this.edits.add(destination);
  }

  traceStreams(streams: Stream[]): Origin[] {
    return streams.flatMap((stream) => this.#origins.get(stream) ?? []);
  }

  traceFile(path: string): Origin[] {
    if (isKnown(path)) return [path, ...(this.#origins.get(path) ?? [])];
    // In `$ROOT/.env`, the unknown part is often the project itself.
    return knownStart(path) === "" && knownEnd(path).startsWith("/") ? [this.#cwd + knownEnd(path)] : [];
  }

  /** A program's output inside a word, such as `$(date)`, does not make the whole word generated. */
  traceText(text: string): Origin[] {
    return this.traceUnknowns(text).filter((origin) => origin !== GENERATED);
  }

  traceUnknowns(text: string): Origin[] {
    return placeholdersIn(text).flatMap((placeholder) => this.#origins.get(placeholder) ?? []);
  }

  /** Notes that the shell takes variables from the files among `origins`. */
  load(origins: Origin[]): void {
    for (const origin of origins) if (typeof origin === "string") this.loaded.add(origin);
  }
}
