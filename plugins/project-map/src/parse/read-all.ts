import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import type { Worker } from "node:worker_threads";
import type { FileFacts } from "./facts.ts";
import { readFacts } from "./read-facts.ts";

const BATCH_SIZE = 24;
/** A thread takes about as long to start as this many files take to parse. */
const FILES_PER_THREAD = 200;
const MAX_THREADS = 6;

/** What every thread is given. Each takes the next batch by raising the shared counter. */
export interface Job {
  root: string;
  paths: string[];
  nextBatch: Int32Array;
}

export async function workOn(job: Job, deliver: (batch: FileFacts[]) => unknown): Promise<void> {
  for (;;) {
    const start = Atomics.add(job.nextBatch, 0, 1) * BATCH_SIZE;
    if (start >= job.paths.length) return;
    const batch: FileFacts[] = [];
    for (const path of job.paths.slice(start, start + BATCH_SIZE)) batch.push(await readFacts(job.root, path));
    await deliver(batch);
  }
}

/** The facts of each path, in no set order: read in this thread, helped by workers where there are many. */
export async function readAll(root: string, paths: string[], progress: (done: number) => void): Promise<FileFacts[]> {
  const job: Job = { root, paths, nextBatch: new Int32Array(new SharedArrayBuffer(4)) };
  const read = new Map<string, FileFacts>();
  let onComplete = (): void => {};
  const complete = new Promise<void>((resolve) => {
    onComplete = resolve;
  });
  const collect = (batch: FileFacts[]): void => {
    for (const facts of batch) read.set(facts.path, facts);
    progress(read.size);
    if (read.size === paths.length) onComplete();
  };

  const workers = await startWorkers(job);
  const exits = workers.map((worker) => {
    worker.on("message", (batch: string) => collect(JSON.parse(batch) as FileFacts[]));
    // The files of a worker that fails are read below, where a lasting error can be thrown.
    worker.on("error", () => {});
    return new Promise((resolve) => worker.once("exit", resolve));
  });
  try {
    await workOn(job, (batch) => {
      collect(batch);
      // Lets the workers' messages in.
      return workers.length > 0 && new Promise(setImmediate);
    });
    await Promise.race([complete, Promise.all(exits)]);
  } finally {
    for (const worker of workers) void worker.terminate();
  }
  for (const path of paths) if (!read.has(path)) collect([await readFacts(root, path)]);
  return [...read.values()];
}

async function startWorkers(job: Job): Promise<Worker[]> {
  const count = Math.min(availableParallelism(), MAX_THREADS, Math.ceil(job.paths.length / FILES_PER_THREAD)) - 1;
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
