import type { Environment } from "@cuecard/core";

// Cline goes on without a plugin that is late: the tool runs, the plugin's thread is ended, and after five such calls
// the plugin is turned off. So no hook waits for cuecard's work until Cline's limit. The work goes on behind it.

/** Cline's limit is 3 s, which includes copying the conversation to the plugin's thread. */
export const HOOK_WAIT_MS = 2200;
/** Cline's limit for a message builder is 60 s. */
export const BUILDER_WAIT_MS = 30_000;

const SETUP_LIMIT_MS = 4000;
const DEFAULT_IMPORT_LIMIT_MS = 4000;
const MARGIN_MS = 800;

export const LATE = Symbol("late");

/** What `work` gives, or `LATE` if it takes longer than `waitMs`. */
export async function waitAtMost<T>(waitMs: number, work: Promise<T>): Promise<T | typeof LATE> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<typeof LATE>((resolve) => {
    timer = setTimeout(resolve, waitMs, LATE);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * How long `setup` may wait. It has a limit of its own, and shares another with all that its thread has done so far.
 * Loading code cannot be interrupted, so this is 0 where the thread's slow start shows that there is no room for more.
 */
export function findSetupWaitMs(env: Environment): number {
  const importLimitMs = Number(env.CLINE_PLUGIN_IMPORT_TIMEOUT_MS) || DEFAULT_IMPORT_LIMIT_MS;
  const usedMs = performance.now();
  const leftMs = importLimitMs + SETUP_LIMIT_MS - usedMs;
  return leftMs < usedMs / 2 ? 0 : Math.min(SETUP_LIMIT_MS, leftMs) - MARGIN_MS;
}
