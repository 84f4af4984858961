import { HOOK_LIMIT_MS, TimeoutError } from "../plugins/deadline.ts";
import type { ConversationState } from "./conversation-state.ts";

/** A hook that is late this many times in a row is left out until the next prompt, or each tool call would wait. */
const MOST_IN_A_ROW = 3;

/** Runs one hook of one plugin, which `key` names. It fails at once where it is expected to run out of time. */
export async function runUnlessSlow<T>(
  conversation: ConversationState,
  key: string,
  work: () => Promise<T>,
): Promise<T> {
  const { record, timedOut } = conversation;
  const count = record.late?.[key] ?? 0;
  if (count >= MOST_IN_A_ROW) throw new TimeoutError(HOOK_LIMIT_MS);
  try {
    if (timedOut.has(key)) throw timedOut.get(key);
    return await work();
  } catch (error) {
    if (error instanceof TimeoutError) timedOut.set(key, error);
    throw error;
  } finally {
    if (timedOut.has(key)) record.late = { ...record.late, [key]: count + 1 };
    else delete record.late?.[key];
  }
}

/** Gives each hook that is being left out one more try. */
export function retrySlowHooks({ record: { late = {} } }: ConversationState): void {
  for (const [key, count] of Object.entries(late)) late[key] = Math.min(count, MOST_IN_A_ROW - 1);
}
