import type { HookRequest } from "../definition.ts";
import type { HostEvent } from "./event-readers.ts";
import type { Fields } from "./fields.ts";

export interface ResetMemory {
  /** When the ledger was last emptied, in milliseconds since the epoch. */
  resetAt: number;
}

/** A host starts the copies of a hook within this long of each other. */
const COPIES_START_MS = 40;

/**
 * The event for a SessionStart of Claude Code or Codex. A hook that is registered twice runs twice at once, and the
 * second run must not empty the ledger that the first has just filled again. So a run that started before the latest
 * reset makes none, and a reset waits until every copy has started.
 */
export async function readSessionStart(
  { source }: Fields,
  memory: Partial<ResetMemory>,
  { startedAt }: HookRequest,
): Promise<HostEvent> {
  if (source !== "compact" && source !== "clear") {
    return { kind: "start", source: source === "resume" || source === "fork" ? "resume" : "new" };
  }
  const { resetAt = 0 } = memory;
  if (resetAt > startedAt && resetAt <= Date.now()) return { kind: "start" };
  const waitMs = Math.min(COPIES_START_MS, startedAt + COPIES_START_MS - Date.now());
  if (waitMs > 0) await new Promise((resolve) => setTimeout(resolve, waitMs));
  memory.resetAt = Date.now();
  return source === "compact" ? { kind: "compacted", cause: "compaction" } : { kind: "start", source: "clear" };
}
