import { closeSync, constants, openSync, readSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "@cuecard/core";
import { findWorktree, isProcessRunning, realPath, stampOf } from "@cuecard/files";
import { type Installation, Runtime, type Scope } from "@cuecard/runtime";
import { fileSource, type Input, readInput } from "../read-input.ts";
import { withShield } from "../shield.ts";
import {
  FIRST_PIPE_DESCRIPTOR,
  parseOwnerPid,
  pointerPathFor,
  readPointer,
  SLOTS,
  unusedStartsPath,
} from "./layout.ts";
import { parseExports } from "./parse-exports.ts";
import { type Claim, isAnySlotHeld, isSlotHeld, listClaimedSlots, readClaim, releaseSlot } from "./slots.ts";

type Reply = "answer" | "silence" | "decline";

const IDLE_LIMIT_MS = 30 * 60 * 1000;
const CHECK_INTERVAL_MS = 250;
/** An input that pauses for longer is left to a one-shot process, which can tell whether it has ended. */
const INPUT_PAUSE_MS = 200;
const LAST_CLIENTS_MS = 500;
/** The launcher gives up on a resident after five seconds, so an event stops waiting for plugins before that. */
const PLUGIN_WAIT_LIMIT_MS = 4000;

/** Node reads these only when it starts. */
const START_VARIABLES = ["NODE_OPTIONS", "NODE_PATH", "TZ"];

const findClone = (root: string): string => findWorktree(root)?.commonDirectory ?? root;

/** Serves one host process's events until there is a reason to end. */
export async function serve(installation: Installation, argv: string[]): Promise<void> {
  const [folder = "", root = "", node = "", scope] = argv;
  const resident = new Resident(installation, folder, root, node, scope === "global" ? "global" : "project");
  const requests = new Socket({ fd: FIRST_PIPE_DESCRIPTOR, readable: true, writable: false });
  createInterface({ input: requests }).on("line", (line) => void resident.accept(line));
  while (resident.shouldStay()) {
    await sleep(CHECK_INTERVAL_MS);
    resident.releaseSlots();
  }
  await resident.leave();
}

class Resident {
  readonly #runtime: Runtime;
  readonly #folder: string;
  readonly #pointer: string;
  readonly #root: string;
  readonly #clone: string;
  readonly #node: string;
  readonly #codeStamp: string;
  /** The slots whose events are being handled. */
  readonly #busy = new Set<string>();
  #lastEventAt = Date.now();
  #hasServed = false;
  #isLeaving = false;
  #lastExports: { text: string; env: Environment | undefined } | undefined;

  constructor(installation: Installation, folder: string, root: string, node: string, scope: Scope) {
    this.#runtime = new Runtime(withShield(installation), undefined, scope);
    this.#folder = folder;
    this.#pointer = pointerPathFor(folder);
    this.#root = root;
    this.#clone = findClone(root);
    this.#node = node;
    this.#codeStamp = this.#stampCode();
  }

  shouldStay(): boolean {
    const isIdle = Date.now() - this.#lastEventAt > IDLE_LIMIT_MS;
    const hasHost = isProcessRunning(parseOwnerPid(this.#pointer));
    // The starter writes the pointer just after the start, so it may be missing at first.
    const isNamed = readPointer(this.#pointer) === this.#folder || process.uptime() < 2;
    return !this.#isLeaving && !isIdle && hasHost && isNamed && stampOf(this.#root) !== "";
  }

  /** Takes one line from the pipe of requests: a slot and its client's process id. It never rejects. */
  async accept(line: string): Promise<void> {
    const [number = "", pid] = line.split(" ");
    const slot = join(this.#folder, number);
    const claim = SLOTS.includes(number) ? readClaim(slot) : undefined;
    if (!claim || claim.pid !== Number(pid) || this.#busy.has(slot)) return;
    this.#busy.add(slot);
    this.#lastEventAt = Date.now();
    const reply = await this.#answer(slot, claim).catch((): Reply => "decline");
    writeSync(FIRST_PIPE_DESCRIPTOR + 1 + SLOTS.indexOf(number), `${reply} ${pid}\n`);
    this.#busy.delete(slot);
    this.releaseSlots();
  }

  /** Frees the slots of the clients that have ended. */
  releaseSlots(): void {
    for (const slot of listClaimedSlots(this.#folder)) {
      if (this.#busy.has(slot) || isSlotHeld(slot)) continue;
      discardUnread(`${slot}.reply`);
      releaseSlot(slot);
    }
  }

  /** Lets the last clients finish, and removes its files. A folder that is still in use is swept later. */
  async leave(): Promise<void> {
    this.#stopTakingEvents();
    const deadline = Date.now() + LAST_CLIENTS_MS;
    while (isAnySlotHeld(this.#folder) && Date.now() < deadline) await sleep(10);
    if (!isAnySlotHeld(this.#folder)) rmSync(this.#folder, { recursive: true, force: true });
    await this.#runtime.close();
  }

  async #answer(slot: string, claim: Claim): Promise<Reply> {
    const startedAt = Date.now();
    if (this.#isOutdated(claim)) this.#stopTakingEvents();
    const env = this.#parseEnvironment(claim.exports);
    if (this.#isLeaving || !env || START_VARIABLES.some((name) => env[name] !== process.env[name])) return "decline";
    const { payload, problem } = await readCopy(`${slot}.input`);
    if (problem) return "decline";

    const [, host = ""] = basename(this.#pointer).split(".");
    const route = await this.#runtime.route({ host, payload, cwd: claim.cwd, env, startedAt });
    // Whoever can write to the pipe must not be able to make this process run another repository's plugins.
    if (!route || (route.root !== undefined && findClone(route.root) !== this.#clone)) return "decline";
    const { output, project } = await this.#runtime.answer(route, {
      hostPid: parseOwnerPid(this.#pointer),
      deadline: startedAt + PLUGIN_WAIT_LIMIT_MS,
      beforeCommit: (receipt) => writeFileSync(`${slot}.receipt`, JSON.stringify(receipt)),
    });
    if (project?.wantsResident === false) this.#stopTakingEvents();
    if (!this.#hasServed) rmSync(unusedStartsPath(this.#pointer), { force: true });
    this.#hasServed = true;
    if (!output) return "silence";
    writeFileSync(`${slot}.answer`, output);
    return "answer";
  }

  #stampCode(): string {
    return [this.#runtime.installation.hookFile, this.#node, process.execPath].map(stampOf).join();
  }

  #isOutdated({ node, hookFile }: Claim): boolean {
    const isSameCode = node === this.#node && realPath(hookFile) === this.#runtime.installation.hookFile;
    return !isSameCode || this.#stampCode() !== this.#codeStamp;
  }

  #parseEnvironment(text: string): Environment | undefined {
    if (this.#lastExports?.text !== text) this.#lastExports = { text, env: parseExports(text) };
    return this.#lastExports.env;
  }

  /** Removing the pointer lets the very next one-shot process start a successor. */
  #stopTakingEvents(): void {
    this.#isLeaving = true;
    if (readPointer(this.#pointer) === this.#folder) rmSync(this.#pointer, { force: true });
  }
}

async function readCopy(path: string): Promise<Input> {
  const descriptor = openSync(path, "r");
  try {
    // The client has its own descriptors for the copy, so no prompt needs to stay on the disk.
    rmSync(path);
    return await readInput(
      fileSource(descriptor, () => true),
      INPUT_PAUSE_MS,
    );
  } finally {
    closeSync(descriptor);
  }
}

/** A client that was killed has left its reply in the pipe, where the next one would read it. */
function discardUnread(pipe: string): void {
  const descriptor = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    readSync(descriptor, Buffer.alloc(256));
  } catch {
    // It is empty, as it usually is.
  } finally {
    closeSync(descriptor);
  }
}
