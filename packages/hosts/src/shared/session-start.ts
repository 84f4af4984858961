import type { Step } from "@cuecard/core/internal";

export interface ResetMemory {
  /** When the ledger was last emptied, in milliseconds since the epoch. */
  resetAt: number;
}

/**
 * The event for a SessionStart of Claude Code or Codex. A hook that is registered twice runs twice at once, and the
 * second run must not empty the ledger that the first has just filled again.
 */
export function sessionStartEvent(source: unknown, memory: Partial<ResetMemory>): NonNullable<Step["event"]> {
  if (source !== "compact" && source !== "clear") {
    return { kind: "start", source: source === "resume" || source === "fork" ? "resume" : "new" };
  }
  const now = Date.now();
  const startedAt = now - process.uptime() * 1000;
  const { resetAt = 0 } = memory;
  if (resetAt > startedAt && resetAt <= now) return { kind: "start" };
  memory.resetAt = now;
  return source === "compact" ? { kind: "compacted" } : { kind: "start", source: "clear" };
}
