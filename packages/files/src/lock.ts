import { closeSync, readFileSync, statSync, unlinkSync, writeSync } from "node:fs";
import { DiagnosticError, type MaybePromise } from "@cuecard/core";
import { openInFolder } from "./atomic-write.ts";
import { errorCode } from "./errors.ts";
import { isProcessRunning } from "./process.ts";

export interface LockOptions {
  /** How long to wait for the lock. The default is 8 seconds. */
  waitMs?: number;
  /** The age at which a lock counts as abandoned although its owner may be alive. The default is 6 seconds. */
  staleMs?: number;
  /** The same for an owner that is known to be running. The default is `staleMs`. */
  runningStaleMs?: number;
}

type AgeLimits = Required<Pick<LockOptions, "staleMs" | "runningStaleMs">>;

/** A lock with no owner in it belongs to a process that died between creating and filling it. */
const UNFILLED_MS = 1000;

/**
 * Runs `work` while holding the lock file at `path`. A lock left by a killed process is taken over.
 * `work` is given a function that throws if that has happened to this lock, to call just before it writes.
 * Throws a `DiagnosticError` (`state_busy`) when the wait runs out.
 */
export async function withLock<T>(
  path: string,
  work: (assertHeld: () => void) => MaybePromise<T>,
  options: LockOptions = {},
): Promise<T> {
  const { waitMs = 8000, staleMs = 6000, runningStaleMs = staleMs } = options;
  const limits = { staleMs, runningStaleMs };
  const owner = `${process.pid} ${processSpace()} ${Math.random().toString(36).slice(2)}`;
  const deadline = Date.now() + waitMs;
  for (let attempt = 1; !create(path, owner); attempt++) {
    if (isAbandoned(path, limits)) takeAway(path, owner, limits);
    // An owner that has stalled for a whole wait already would make every later caller wait as long again.
    else if (runningStaleMs > staleMs && measureAge(path) > waitMs)
      throw busy(`Another process has held ${path} for too long.`);
    if (Date.now() > deadline) throw busy(`Another process has held ${path} for too long.`);
    await new Promise((resolve) => setTimeout(resolve, 1 + Math.random() * Math.min(attempt * 2, 25)));
  }
  try {
    return await work(() => {
      if (readOwner(path) !== owner)
        throw busy(`This process stalled, and another has taken over ${path}. Nothing more was saved.`);
    });
  } finally {
    if (readOwner(path) === owner) remove(path);
  }
}

function busy(message: string): DiagnosticError {
  return new DiagnosticError({ code: "state_busy", message, fix: "Try again." });
}

function measureAge(path: string): number {
  return Math.abs(Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()));
}

function create(path: string, owner: string): boolean {
  let descriptor: number;
  try {
    descriptor = openInFolder(path, "wx");
  } catch (error) {
    if (errorCode(error) === "EEXIST" && (error as { syscall?: string }).syscall !== "mkdir") return false;
    throw error;
  }
  try {
    writeSync(descriptor, owner);
    return true;
  } catch (error) {
    remove(path);
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

/** One waiter at a time looks again and removes, or a slow one would remove the lock of the next owner. */
function takeAway(path: string, owner: string, limits: AgeLimits): void {
  const turn = `${path}.break`;
  if (!create(turn, owner)) {
    if (isAbandoned(turn, { staleMs: UNFILLED_MS, runningStaleMs: UNFILLED_MS })) remove(turn);
    return;
  }
  if (isAbandoned(path, limits)) remove(path);
  remove(turn);
}

function isAbandoned(path: string, { staleMs, runningStaleMs }: AgeLimits): boolean {
  const owner = readOwner(path);
  const age = measureAge(path);
  const [pid, space] = owner?.split(" ") ?? [];
  if (!pid || !space) return age > UNFILLED_MS;
  const isVisible = space === processSpace();
  const isGone = isVisible ? !isProcessRunning(Number(pid)) || age > runningStaleMs : age > staleMs;
  // The owner is read again last: one that ended normally has by then given way to another.
  return isGone && readOwner(path) === owner;
}

/** A sandboxed command has process ids of its own, which say nothing about ours. */
function processSpace(): string {
  try {
    return String(statSync("/proc/self/ns/pid", { throwIfNoEntry: false })?.ino ?? 0);
  } catch {
    return "0";
  }
}

function readOwner(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

function remove(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // Another waiter removed it first.
  }
}
