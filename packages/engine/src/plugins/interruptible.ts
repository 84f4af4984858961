import { Script } from "node:vm";
import { errorCode } from "@cuecard/files";
import { TimeoutError } from "./deadline.ts";

const SLOT = Symbol.for("cuecard.call");
const call = new Script('globalThis[Symbol.for("cuecard.call")]()');

/** Runs `work`, and interrupts it if it loops without yielding, which no timer could. */
export function interruptible<T>(work: () => T, limitMs: number): T {
  Reflect.set(globalThis, SLOT, work);
  try {
    return call.runInThisContext({ timeout: limitMs, displayErrors: false }) as T;
  } catch (error) {
    throw errorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? new TimeoutError(limitMs) : error;
  } finally {
    Reflect.deleteProperty(globalThis, SLOT);
  }
}
