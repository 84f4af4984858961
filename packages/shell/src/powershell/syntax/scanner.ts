import type { Budget } from "../../analysis/budget.ts";

export class ParseError extends Error {}

const SPACE = /(?:[^\S\n]+|`\n|<#[\s\S]*?(?:#>|$)|#[^\n]*)+/y;

/** A position in PowerShell source. Every pattern that it is given must be sticky. */
export class Scanner {
  readonly source: string;
  readonly budget: Budget;
  at = 0;

  constructor(source: string, budget: Budget) {
    // PowerShell takes typographic quotes and dashes for the plain ones.
    this.source = source
      .replace(/\r\n?/g, "\n")
      .replace(/[‘’‚‛]/g, "'")
      .replace(/[“”„]/g, '"')
      .replace(/(?<=\s)[–—―](?=[a-z])/gi, "-");
    this.budget = budget;
  }

  get isAtEnd(): boolean {
    return this.at >= this.source.length;
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.source);
  }

  /** Moves past a match and returns it. */
  take(pattern: RegExp): string | undefined {
    const start = this.at;
    if (!this.sees(pattern)) return undefined;
    this.at = pattern.lastIndex;
    this.budget.spend(20);
    return this.source.slice(start, this.at);
  }

  expect(pattern: RegExp): string {
    const text = this.take(pattern);
    if (text === undefined) throw new ParseError(`Expected ${pattern.source} at character ${this.at}.`);
    return text;
  }

  /** Moves past spaces and comments on this line. */
  skipSpace(): void {
    this.take(SPACE);
  }

  skipLines(): void {
    do this.skipSpace();
    while (this.take(/\n+/y));
  }

  /** Takes a match that may be on a later line. Without one it stays where it is. */
  takeAfterLines(pattern: RegExp): string | undefined {
    const start = this.at;
    this.skipLines();
    const text = this.take(pattern);
    if (text === undefined) this.at = start;
    return text;
  }

  /** Takes a bracket with all that is up to its partner, and returns the inside. */
  takeBracketed(): string {
    const start = this.at;
    let depth = 0;
    do {
      const piece = this.expect(/'[^']*'|"[^"]*"|#[^\n]*|[^'"#[\]{}]+|[[\]{}]/y);
      if (piece === "[" || piece === "{") depth++;
      if (piece === "]" || piece === "}") depth--;
    } while (depth > 0);
    return this.source.slice(start + 1, this.at - 1);
  }
}
