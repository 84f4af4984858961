import { setTimeout as sleep } from "node:timers/promises";
import type { MaybePromise } from "@cuecard/core";

/** Long enough for a slow start on a busy machine: only a failing test waits this long. */
const LIMIT_MS = 180_000;

/** The first truthy value of `find`. `what` completes "waiting for". */
export async function waitFor<T>(
  what: string,
  find: () => MaybePromise<T | undefined | false>,
  limitMs: number = LIMIT_MS,
): Promise<T> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const found = await find();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up after ${limitMs / 1000} s of waiting for ${what}.`);
    await sleep(20);
  }
}
