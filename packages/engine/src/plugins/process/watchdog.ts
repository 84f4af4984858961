// A second thread in a plugin's process. It can end the process while the plugin's own thread is stuck.
import { Worker, workerData } from "node:worker_threads";
import { isProcessRunning } from "@cuecard/files";
import { HOOK_LIMIT_MS } from "../deadline.ts";
import { endProcessGroup, sendMessage } from "./channel.ts";
import { PLUGIN_PROCESS_FLAG } from "./protocol.ts";

const MEMORY_LIMIT_MB = 1024;
const TICK_MS = 100;
const HEARTBEAT_MS = 250;

// The cells that the two threads share. Time is counted in ticks, so that a machine's sleep is not taken for a loop.
const SILENT_TICKS = 0;
const HAS_REQUEST = 1;

interface WatchdogData {
  cells: Int32Array;
  enginePid: number;
}

export interface Watchdog {
  /** During a request, it is the engine that keeps the time. */
  setHasRequest(hasRequest: boolean): void;
}

/** `file` is the script that this process runs. */
export function startWatchdog(file: string, enginePid: number): Watchdog {
  const cells = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  const data: WatchdogData = { cells, enginePid };
  new Worker(file, { argv: [PLUGIN_PROCESS_FLAG], workerData: data }).unref();
  const beat = (): void => void Atomics.store(cells, SILENT_TICKS, 0);
  setInterval(beat, HEARTBEAT_MS).unref();
  return {
    setHasRequest(hasRequest) {
      beat();
      Atomics.store(cells, HAS_REQUEST, Number(hasRequest));
    },
  };
}

/** The thread's own work. */
export function runWatchdog(): void {
  const { cells, enginePid } = workerData as WatchdogData;
  setInterval(() => {
    const cause = findFault(cells);
    if (cause) sendMessage({ kind: "ending", cause });
    if (cause || !isProcessRunning(enginePid)) endProcessGroup();
  }, TICK_MS);
}

function findFault(cells: Int32Array): string | undefined {
  if (process.memoryUsage.rss() > MEMORY_LIMIT_MB * 2 ** 20) return `it used more than ${MEMORY_LIMIT_MB} MB of memory`;
  const isIdle = Atomics.load(cells, HAS_REQUEST) === 0;
  const silentMs = Atomics.add(cells, SILENT_TICKS, 1) * TICK_MS;
  return isIdle && silentMs >= HOOK_LIMIT_MS ? `it ran for ${HOOK_LIMIT_MS / 1000} s without a pause` : undefined;
}
