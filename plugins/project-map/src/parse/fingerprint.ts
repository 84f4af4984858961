import { hashText } from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import { inspect, readIfPossible } from "../disk.ts";
import type { Fingerprint } from "./facts.ts";

/** Whether a file still holds what was read. One that was only touched, as by switching branch and back, does. */
export function isUnchanged(path: string, known: Fingerprint): boolean {
  const stamp = stampOf(path);
  if (stamp === "") return false;
  if (stamp === known.stamp) return true;
  if (!known.hash || !inspect(path)?.isFile()) return false;
  return hashText(readIfPossible(path) ?? "") === known.hash;
}
