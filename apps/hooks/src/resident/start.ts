import { spawn, spawnSync } from "node:child_process";
import { appendFileSync, closeSync, mkdtempSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isProcessRunning, withLock, writeFileAtomic } from "@cuecard/files";
import type { Scope } from "@cuecard/runtime";
import { isListening, isPrivate, parseOwnerPid, readPointer, SLOTS, unusedStartsPath } from "./layout.ts";
import { sweepRunDirectory } from "./sweep.ts";

export interface ResidentRequest {
  pointer: string;
  root: string;
  /** The Node that the launcher runs, by the path that it knows. */
  node: string;
  hookFile: string;
  scope: Scope;
}

/** After this many residents in a row have served nothing, none is started for a while. */
const MOST_UNUSED_STARTS = 5;
const PAUSE_MS = 60_000;

/** Starts a resident for the host process that `pointer` belongs to, unless it has one. It may throw. */
export async function startResident(request: ResidentRequest): Promise<void> {
  const { pointer } = request;
  const hostPid = parseOwnerPid(pointer);
  const isWanted = (): boolean => {
    const folder = readPointer(pointer);
    return !(folder && isListening(folder)) && !isPaused(pointer);
  };
  // A parent of 1 is the system's first process, or a sandbox's. Its end says nothing about the host's.
  if (hostPid <= 1 || !isProcessRunning(hostPid) || !isPrivate(dirname(pointer)) || !isWanted()) return;
  await withLock(`${pointer}.lock`, () => isWanted() && spawnResident(request), { waitMs: 50 });
}

/** Starting one is wasted where each hook has a new parent, or where there are no named pipes. */
function isPaused(pointer: string): boolean {
  const starts = statSync(unusedStartsPath(pointer), { throwIfNoEntry: false });
  return starts !== undefined && starts.size >= MOST_UNUSED_STARTS && Date.now() - starts.mtimeMs < PAUSE_MS;
}

function spawnResident({ pointer, root, node, hookFile, scope }: ResidentRequest): void {
  appendFileSync(unusedStartsPath(pointer), ".");
  sweepRunDirectory(dirname(pointer));
  const folder = mkdtempSync(`${pointer}.`);
  const pipes = ["requests", ...SLOTS.map((slot) => `${slot}.reply`)].map((name) => join(folder, name));
  if (spawnSync("mkfifo", ["-m", "600", ...pipes], { stdio: "ignore" }).status !== 0) {
    rmSync(folder, { recursive: true, force: true });
    return;
  }
  // They are opened here, so that the next event can wait in the pipe while the resident is still loading.
  const descriptors = pipes.map((pipe) => openSync(pipe, "r+"));
  const child = spawn(process.execPath, [hookFile, "--resident", folder, root, node, scope], {
    cwd: root,
    // A host may end a hook's whole process group, and waits for whatever holds the hook's output open.
    detached: true,
    stdio: ["ignore", "ignore", "ignore", ...descriptors],
  });
  child.on("error", () => undefined).unref();
  for (const descriptor of descriptors) closeSync(descriptor);
  if (!child.pid) return;
  writeFileSync(join(folder, "pid"), String(child.pid));
  writeFileAtomic(pointer, `${basename(folder)}\n`);
}
