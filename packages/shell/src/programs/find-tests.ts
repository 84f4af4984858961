import type { Stats } from "node:fs";
import type { Call } from "./call.ts";

// Tests of find's expression. Each gives undefined where it cannot tell.

const MAX_SEARCHED_BYTES = 256 * 1024;
const SIZE_UNITS: Record<string, number> = { c: 1, "": 512, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };

/** Whether a file passes `-size`, `-mtime` or `-mmin`, whose amount is `N`, `+N` or `-N`. */
export function measures(test: string, amount: string, stats: Stats | undefined): boolean | undefined {
  const [, sign, count, unit = ""] = /^([+-]?)(\d+)([ckMG]?)$/.exec(amount) ?? [];
  if (!stats || count === undefined) return undefined;
  const minutes = (Date.now() - stats.mtimeMs) / 60_000;
  const age = test === "-mtime" ? Math.floor(minutes / 1440) : sign ? minutes : Math.ceil(minutes);
  const measured = test === "-size" ? Math.ceil(stats.size / (SIZE_UNITS[unit] ?? 1)) : age;
  return Math.sign(measured - Number(count)) === (sign ? Number(`${sign}1`) : 0);
}

/** The glob that means the same as a simple regular expression; undefined for any other. */
export function globOf(expression: string): string | undefined {
  const globs: Record<string, string> = {
    ".*": "*",
    ".+": "?*",
    ".": "?",
    "\\.": ".",
    "(": "@(",
    "\\(": "@(",
    "\\)": ")",
    "\\|": "|",
  };
  const tokens = expression.replace(/^\^|\$$/g, "").match(/\.[*+]|\\.|./gs) ?? [];
  const isSimple = tokens.every((token) => token in globs || /^[\w/ |)-]$/.test(token));
  return isSimple ? tokens.map((token) => globs[token] ?? token).join("") : undefined;
}

/** Whether a command of `-exec` succeeds, which is told only for a search for plain text. */
export function succeeds(
  call: Call,
  [program, flags = "", text = "", file]: string[],
  path: string,
): boolean | undefined {
  if (program !== "grep" || !/^-[qlF]+$/.test(flags) || !/^[\w /=:-]+$/.test(text) || file !== "{}") return undefined;
  return call.analysis.disk.read(call.resolve(path), MAX_SEARCHED_BYTES)?.includes(text);
}
