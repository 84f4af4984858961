import type { Stats } from "node:fs";
import { hashText } from "@cuecard/core";
import { readIfPossible } from "../disk.ts";
import type { Fingerprint } from "./facts.ts";

export function stampFrom(stats: Stats | undefined): string {
  return stats ? `${stats.size}:${Math.trunc(stats.mtimeMs * 1000)}:${Math.trunc(stats.ctimeMs * 1000)}` : "";
}

/** Whether a file still holds what was read. One that was only touched, as by switching branch and back, does. */
export function isUnchanged(path: string, stats: Stats, known: Fingerprint): boolean {
  if (stampFrom(stats) === known.stamp) return true;
  if (!known.hash || !stats.isFile() || !known.stamp.startsWith(`${stats.size}:`)) return false;
  return hashText(readIfPossible(path) ?? "") === known.hash;
}
