import { isRecord, type Slot } from "@cuecard/core";
import type { Pattern } from "./patterns.ts";

/** What `cuecard protect` stores. */
export interface AddedPath {
  /** From the root, as it is shown and lifted. */
  path: string;
  /** In .gitignore syntax: for the path, and for where it leads if that differs. */
  patterns: string[];
  reason?: string;
  /** Whether an agent added it. */
  byAgent?: boolean;
}

export function readAddedPaths(worktree: Slot): AddedPath[] {
  const paths = worktree.get<{ paths?: unknown }>()?.paths;
  const isSound = (entry: unknown): entry is AddedPath =>
    isRecord(entry) && typeof entry.path === "string" && Array.isArray(entry.patterns);
  return Array.isArray(paths) ? paths.filter(isSound) : [];
}

export function writeAddedPaths(worktree: Slot, paths: AddedPath[]): void {
  worktree.set(paths.length > 0 ? { paths } : undefined);
}

/** An agent's reason is marked as such, so that it cannot pass for the user's word. */
export function describeReason({ reason, byAgent }: AddedPath): string | undefined {
  return reason && byAgent ? `An agent noted: ${reason}` : reason;
}

export function toPatterns(added: AddedPath): Pattern[] {
  return added.patterns.map((pattern) => ({ pattern, reason: describeReason(added), isAdded: true }));
}
