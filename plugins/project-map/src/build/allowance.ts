import { estimateTokens } from "@cuecard/core";

/** The room that is left in a pair, in tokens. */
export class Allowance {
  left: number;
  readonly #isExact: boolean;

  /** Unless `isExact`, tokens are reckoned from the length alone, which is far quicker over a whole map. */
  constructor(tokens: number, isExact: boolean) {
    this.left = tokens;
    this.#isExact = isExact;
  }

  /** Takes the room for `text`, unless that would leave less than `reserve`. */
  spend(text: string, reserve = 0): boolean {
    const cost = 1 + (this.#isExact ? estimateTokens(text) : Buffer.byteLength(text) / 3);
    if (this.left - cost < reserve) return false;
    this.left -= cost;
    return true;
  }

  /** The first of `names` that fit, in alphabetical order, and a count of the rest. */
  list(names: string[], reserve: number): string {
    const unfit = names.findIndex((name) => !this.spend(name, reserve));
    const shown = names
      .slice(0, unfit < 0 ? names.length : unfit)
      .sort()
      .join(", ");
    return unfit < 0 ? shown : `${shown}${shown && " and "}${names.length - unfit} more`;
  }
}
