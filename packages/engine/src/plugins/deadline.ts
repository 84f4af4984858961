import type { MaybePromise } from "@cuecard/core";

export const HOOK_LIMIT_MS = 2000;
/** Loading reads many files, so on a busy machine it needs longer than a hook does. */
export const LOAD_LIMIT_MS = 3000;

export class TimeoutError extends Error {
  constructor(limitMs: number) {
    super(`it did not finish in ${Math.round(limitMs / 100) / 10} s`);
  }
}

/** Settles as `work` does, or rejects with `TimeoutError`. */
export async function withDeadline<T>(work: () => MaybePromise<T>, limitMs: number): Promise<T> {
  const result = work();
  if (typeof (result as Promise<T> | undefined)?.then !== "function") return result;
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new TimeoutError(limitMs)), limitMs);
  });
  try {
    return await Promise.race([result, deadline]);
  } finally {
    clearTimeout(timer);
  }
}
