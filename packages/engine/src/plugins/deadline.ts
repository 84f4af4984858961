import type { MaybePromise } from "@cuecard/core";

export const HOOK_LIMIT_MS = 2000;

export class Overdue extends Error {
  constructor(limitMs: number) {
    super(`it did not finish in ${limitMs / 1000} s`);
  }
}

/** Settles as `work` does, or rejects with `Overdue`. */
export async function withDeadline<T>(work: () => MaybePromise<T>, limitMs: number): Promise<T> {
  const result = work();
  if (typeof (result as Promise<T> | undefined)?.then !== "function") return result;
  let timer: NodeJS.Timeout | undefined;
  let isSettled = false;
  const overdue = new Promise<never>((_, reject) => {
    // Most work settles without ever waiting, and a process's first timer costs half a millisecond.
    process.nextTick(() => {
      if (!isSettled) timer = setTimeout(() => reject(new Overdue(limitMs)), limitMs);
    });
  });
  try {
    return await Promise.race([result, overdue]);
  } finally {
    isSettled = true;
    if (timer) clearTimeout(timer);
  }
}
