import type { Cap } from "../contracts/host.ts";

export interface Budget {
  percent: number;
  maxTokens: number;
  /** Used where the host reports none. */
  window: number;
}

/** What bounds a delivery. */
export interface Limits {
  /** The most tokens that a context may hold. */
  tokens: number;
  cap: Cap | undefined;
  /** The tags that a delivery must not be able to open or close. */
  wrapperTags: readonly string[];
}

/** The share of the budget that `low` blocks may fill. */
export const LOW_SHARE = 0.8;

export function tokenLimit(budget: Budget, window: number | undefined): number {
  return Math.floor(Math.min(budget.maxTokens, ((window ?? budget.window) * budget.percent) / 100));
}

/** The size of a text in a cap's unit. */
export function measure(text: string, cap: Cap | undefined): number {
  if (cap?.unit !== "bytes") return text.length;
  let bytes = text.length;
  for (const char of text.match(/[\u0080-\uffff]/g) ?? []) {
    const code = char.charCodeAt(0);
    bytes += code < 0x800 || (code >= 0xd800 && code <= 0xdfff) ? 1 : 2;
  }
  return bytes;
}
