import { closeSync, readFileSync, statSync, unlinkSync, writeSync } from "node:fs";
import { DiagnosticError, type MaybePromise } from "@cuecard/core";
import { openInFolder } from "./atomic-write.ts";
import { errorCode } from "./errors.ts";
import { retryWhileHeld } from "./held-files.ts";
import { isProcessRunning } from "./process.ts";
import { measureAge } from "./stamps.ts";

export interface LockOptions {
  /** How long to wait for the lock. The default is 8 seconds. */
  waitMs?: number;
  /** The age at which a lock counts as abandoned although its owner may be alive. The default is 6 seconds. */
  staleMs?: number;
  /** The same for an owner that is known to be running. The default is `staleMs`. */
  runningStaleMs?: number;
  /** Whether `waitMs` begins again each time the lock changes hands, so that a long queue is waited out. */
  waitsInQueue?: boolean;
  /** Called before `work`, with a function that throws if the lock has been taken over. Call that before a write. */
  onAcquire?(assertHeld: () => void): void;
}

type AgeLimits = Required<Pick<LockOptions, "staleMs" | "runningStaleMs">>;

/** A lock with no owner in it belongs to a process that died between creating and filling it. */
const UNFILLED_MS = 1000;

/** The longest pause between two tries. A long queue tries less often, to leave the processor to the owner. */
const PAUSE_MS = 25;
const QUEUE_PAUSE_MS = 250;

/**
 * Runs `work` while holding the lock file at `path`. A lock left by a killed process is taken over.
 * Throws a `DiagnosticError` (`state_busy`) when the wait runs out.
 */
export async function withLock<T>(path: string, work: () => MaybePromise<T>, options: LockOptions = {}): Promise<T> {
  const owner = `${process.pid} ${processSpace()} ${Math.random().toString(36).slice(2)}`;
  if (!create(path, owner)) await waitToCreate(path, owner, options);
  try {
    options.onAcquire?.(() => {
      if (readOwner(path) !== owner)
        throw busy(`This process stalled, and another has taken over ${path}. Nothing more was saved.`);
    });
    return await work();
  } finally {
    if (readOwner(path) === owner) remove(path);
  }
}

async function waitToCreate(path: string, owner: string, options: LockOptions): Promise<void> {
  const { waitMs = 8000, staleMs = 6000, runningStaleMs = staleMs, waitsInQueue = false } = options;
  const limits = { staleMs, runningStaleMs };
  const longestPauseMs = waitsInQueue ? QUEUE_PAUSE_MS : PAUSE_MS;
  let deadline = Date.now() + waitMs;
  let lastHolder: string | undefined;
  let attempt = 0;
  do {
    const holder = readOwner(path);
    // An empty or missing file also means that the lock is changing hands.
    if (waitsInQueue && holder !== lastHolder) deadline = Date.now() + waitMs;
    lastHolder = holder;

    const isFreed = isAbandoned(path, limits);
    if (isFreed) takeAway(path, owner, limits);
    // An owner that has stalled for a whole wait already would make every later caller wait as long again.
    const hasStalled = !isFreed && runningStaleMs > staleMs && (measureAge(path) ?? 0) > waitMs;
    if (hasStalled || Date.now() > deadline) throw busy(`Another process has held ${path} for too long.`);

    const pauseMs = 1 + Math.random() * Math.min(++attempt * 2, longestPauseMs);
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  } while (!create(path, owner));
}

function busy(message: string): DiagnosticError {
  return new DiagnosticError({ code: "state_busy", message, fix: "Try again." });
}

function create(path: string, owner: string): boolean {
  let descriptor: number;
  try {
    // On Windows a lock that has been removed keeps its name for as long as a waiter is reading it.
    descriptor = retryWhileHeld(() => openInFolder(path, "wx"));
  } catch (error) {
    if (errorCode(error) === "EEXIST" && (error as { syscall?: string }).syscall !== "mkdir") return false;
    throw error;
  }
  try {
    writeSync(descriptor, owner);
  } catch (error) {
    remove(path);
    throw error;
  } finally {
    closeSync(descriptor);
  }
  // On a busy machine, a lock that stayed empty for a moment may have been taken away.
  return readOwner(path) === owner;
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
  const age = measureAge(path) ?? 0;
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
