import { posix } from "node:path";
import { firstWhere } from "./first-where.ts";
import { tidyPath } from "./places.ts";

/** What a spec says that it governs. */
export interface Claim {
  /** A file, a directory or a pattern, relative to the root; empty for the whole project. */
  path: string;
  /** The part after `#`. */
  symbol: string;
}

/** A spec that governs a file, by its position in the index. */
export interface Claimant {
  position: number;
  /** False when it claims only symbols in the file. */
  whole: boolean;
  /** Whether no other spec's claim lies closer to the file. */
  closest: boolean;
}

/** Undefined for a claim that points outside the root. */
export function parseClaim(written: string, root: string): Claim | undefined {
  const text = written.normalize().replace(/^`|`$/g, "").replaceAll("\\", "/");
  // A `#` that a slash follows is in a folder's name, as in `C#/Main.cs`.
  const [, whole = text, symbol = ""] = /^([^#]*|.*\/[^#]*)#([^/]*)$/.exec(text) ?? [];
  const prefix = `${root.normalize().replaceAll("\\", "/")}/`;
  const path = posix.normalize((whole.startsWith(prefix) ? whole.slice(prefix.length) : whole).trim());
  if (/^(\/|[a-z]:\/|~\/|\.\.(\/|$))|[\t\n]/i.test(path) || whole.trim() === "") return undefined;
  return { path: tidyPath(path), symbol: symbol.trim() };
}

/** Whether `path` fits a pattern in which `*` is any text, slashes included. It never backtracks. */
function fitsPattern(pattern: string, path: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return path === first;
  if (!path.startsWith(first)) return false;
  let from = first.length;
  for (const piece of pieces) {
    const found = path.indexOf(piece, from);
    if (found < 0) return false;
    from = found + piece.length;
  }
  return path.length - last.length >= from && path.endsWith(last);
}

/** A pattern's spellings: as in a glob, each of its first `**` parts may also stand for no directory at all. */
function expandPattern(pattern: string): string[] {
  const [first = "", ...later] = pattern.split(/(?<=^|\/)\*\*\//);
  return later.reduce(
    (heads, piece, count) => heads.flatMap((head) => [`${head}*/${piece}`, ...(count < 4 ? [head + piece] : [])]),
    [first],
  );
}

/**
 * A claim as rows of the claim table: the path that it hangs from, the pattern if it is one, the spec's position and
 * whether it is whole. Sorted, the rows let a file's owners be found without looking at the other claims.
 */
export function claimRows({ path, symbol }: Claim, position: number): string[] {
  return expandPattern(path).map((spelling) => {
    const star = spelling.indexOf("*");
    const anchor = star < 0 ? spelling : spelling.slice(0, Math.max(0, spelling.lastIndexOf("/", star)));
    return [anchor, star < 0 ? "" : spelling, position, symbol ? "" : "w"].join("\t");
  });
}

/** The specs that govern `file` in a sorted claim table, the closest claim first. */
export function findClaimants(table: string[], file: string): Claimant[] {
  const path = file.normalize();
  const found = new Map<number, Claimant>();
  for (let anchor = path; ; anchor = anchor.slice(0, Math.max(0, anchor.lastIndexOf("/")))) {
    const key = `${anchor}\t`;
    const first = firstWhere(table.length, (row) => (table[row] as string) >= key);
    const closest = found.size === 0;
    for (let row = first; table[row]?.startsWith(key); row++) {
      const [, pattern, position, whole] = (table[row] as string).split("\t");
      if (pattern && !fitsPattern(pattern, path)) continue;
      const claimant = found.get(Number(position)) ?? { position: Number(position), whole: false, closest };
      claimant.whole ||= whole === "w";
      found.set(claimant.position, claimant);
    }
    if (anchor === "") return [...found.values()];
  }
}
