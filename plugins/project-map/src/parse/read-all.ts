import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import type { Worker } from "node:worker_threads";
import { type ReadFile, readFacts, type Unread } from "./read-facts.ts";

const BATCH_SIZE = 24;
/** A thread takes about as long to start as this many files take to parse. */
const FILES_PER_THREAD = 200;
const MAX_THREADS = 6;

/** What every thread is given. Each takes the next batch by raising the shared counter. */
export interface Job {
  root: string;
  files: Unread[];
  nextBatch: Int32Array;
}

export async function workOn(job: Job, deliver: (batch: ReadFile[]) => unknown): Promise<void> {
  for (;;) {
    const start = Atomics.add(job.nextBatch, 0, 1) * BATCH_SIZE;
    if (start >= job.files.length) return;
    const batch: ReadFile[] = [];
    for (const file of job.files.slice(start, start + BATCH_SIZE)) batch.push(await readFacts(job.root, file));
    await deliver(batch);
  }
}

/** The facts of each file, in no set order: read in this thread, helped by workers where there are many. */
export async function readAll(root: string, files: Unread[], progress: (done: number) => void): Promise<ReadFile[]> {
  const job: Job = { root, files, nextBatch: new Int32Array(new SharedArrayBuffer(4)) };
  const read = new Map<string, ReadFile>();
  let onComplete = (): void => {};
  const complete = new Promise<void>((resolve) => {
    onComplete = resolve;
  });
  const collect = (batch: ReadFile[]): void => {
    for (const file of batch) read.set(file.facts.path, file);
    progress(read.size);
    if (read.size === files.length) onComplete();
  };

  const workers = await startWorkers(job);
  const exits = workers.map((worker) => {
    worker.on("message", (batch: string) => collect(JSON.parse(batch) as ReadFile[]));
    // The files of a worker that fails are read below, where a lasting error can be thrown.
    worker.on("error", () => {});
    return new Promise((resolve) => worker.once("exit", resolve));
  });
  try {
    await workOn(job, (batch) => {
      collect(batch);
      // Lets the workers' messages and git's output in.
      return new Promise(setImmediate);
    });
    await Promise.race([complete, Promise.all(exits)]);
  } finally {
    for (const worker of workers) void worker.terminate();
  }
  for (const file of files) if (!read.has(file.path)) collect([await readFacts(root, file)]);
  return [...read.values()];
}

async function startWorkers(job: Job): Promise<Worker[]> {
  const count = Math.min(availableParallelism(), MAX_THREADS, Math.ceil(job.files.length / FILES_PER_THREAD)) - 1;
  if (count < 1) return [];
  // Beside a bundle, or where the compiler puts it.
  const entries = ["parse-worker.cjs", "../parse-worker.js"].map((name) =>
    fileURLToPath(new URL(name, import.meta.url)),
  );
  const entry = entries.find((path) => existsSync(path));
  if (!entry) return [];
  const threads = await import("node:worker_threads");
  return Array.from({ length: count }, () => new threads.Worker(entry, { workerData: job }));
}
