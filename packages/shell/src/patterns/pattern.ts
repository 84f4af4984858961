import type { Budget } from "../analysis/budget.ts";

// A pattern is a shell glob in which a backslash makes the next character plain. It is matched by tracking sets of
// positions, because a regular expression made from a hostile glob could backtrack for ever.

type Token = string | RegExp | { operator: string; choices: Token[][] };

const STAR: Token = { operator: "star", choices: [] };
const ANY = /^/;
const CLASSES: Record<string, string> = {
  alpha: "a-zA-Z",
  digit: "0-9",
  alnum: "a-zA-Z0-9",
  lower: "a-z",
  upper: "A-Z",
};

export function quotePattern(text: string): string {
  return text.replace(/[\\*?[\]{}(),|~]/g, "\\$&");
}

export function unquotePattern(pattern: string): string {
  return pattern.replace(/\\(.)/gs, "$1");
}

export function hasWildcard(pattern: string): boolean {
  const bare = pattern.replace(/\\./gs, "_");
  return /[*?]|[@+!]\(/.test(bare) || (bare.includes("[") && bare.lastIndexOf("]") > bare.indexOf("["));
}

export class Pattern {
  readonly #tokens: Token[];
  readonly #budget: Budget;

  constructor(source: string, budget: Budget) {
    this.#budget = budget;
    this.#tokens = this.#parse({ source, at: 0 }, false);
  }

  matches(text: string): boolean {
    return this.endsFrom(text, 0).at(-1) === text.length;
  }

  /** Each position, in order, where a match that starts at `start` can end. */
  endsFrom(text: string, start: number): number[] {
    return this.#advance(this.#tokens, text, [start]);
  }

  #parse(cursor: { source: string; at: number }, inGroup: boolean): Token[] {
    const { source } = cursor;
    const tokens: Token[] = [];
    this.#budget.spend(20);
    while (cursor.at < source.length && !(inGroup && "|)".includes(source.charAt(cursor.at)))) {
      const char = source.charAt(cursor.at++);
      this.#budget.spend(char === "[" ? 300 : 5);
      const bracket = char === "[" && /^[!^]?\]?(\[:\w+:\]|[^\]])*?\]/.exec(source.slice(cursor.at, cursor.at + 60));
      if (source[cursor.at] === "(" && "?*+@!".includes(char)) {
        const choices: Token[][] = [];
        do {
          cursor.at++;
          choices.push(this.#budget.nested(() => this.#parse(cursor, true)));
        } while (source[cursor.at] === "|");
        cursor.at++;
        tokens.push({ operator: char, choices });
      } else if (bracket) {
        cursor.at += bracket[0].length;
        tokens.push(bracketOf(bracket[0].slice(0, -1)));
      } else if (char === "\\") tokens.push(source.charAt(cursor.at++));
      else tokens.push(char === "*" ? STAR : char === "?" ? ANY : char);
    }
    return tokens;
  }

  #advance(tokens: Token[], text: string, starts: number[]): number[] {
    let positions = starts;
    for (const token of tokens) {
      if (positions.length === 0) break;
      positions = this.#step(token, text, positions);
      this.#budget.spend((positions.length + 1) * 10);
    }
    return positions;
  }

  #step(token: Token, text: string, starts: number[]): number[] {
    if (typeof token === "string") return starts.filter((at) => text[at] === token).map((at) => at + 1);
    if (token instanceof RegExp) {
      return starts.filter((at) => at < text.length && token.test(text.charAt(at))).map((at) => at + 1);
    }
    const from = (start: number): number[] => Array.from({ length: text.length - start + 1 }, (_, n) => start + n);
    if (token === STAR) return from(starts[0] ?? 0);

    const once = (start: number): number[] => token.choices.flatMap((choice) => this.#advance(choice, text, [start]));
    const ends = new Set("?*".includes(token.operator) ? starts : []);
    for (const start of starts) {
      const matched = once(start);
      this.#budget.spend(text.length);
      for (const end of token.operator === "!" ? from(start).filter((at) => !matched.includes(at)) : matched)
        ends.add(end);
    }
    if ("*+".includes(token.operator)) for (const start of ends) for (const end of once(start)) ends.add(end);
    return [...ends].sort((one, other) => one - other);
  }
}

function bracketOf(body: string): RegExp {
  const members = unquotePattern(body.replace(/^[!^]/, "")).replace(
    /\[:(\w+):\]|[\\\][^]/g,
    (char, name: string | undefined) => (name ? (CLASSES[name] ?? "\\W") : `\\${char}`),
  );
  try {
    return new RegExp(`[${/^[!^]/.test(body) ? "^" : ""}${members}]`);
  } catch {
    return /[^\s\S]/;
  }
}
