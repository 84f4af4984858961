import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { findProgram } from "@cuecard/files";
import { TimeoutError } from "../deadline.ts";
import { unwrapOutcome, wrapError } from "./outcome.ts";
import {
  MESSAGE_DESCRIPTOR,
  type Message,
  type Outcome,
  PLUGIN_PROCESS_FLAG,
  type Question,
  REQUEST_DESCRIPTOR,
  type Request,
} from "./protocol.ts";
import { endPluginProcesses, runningProcesses } from "./running.ts";

const MESSAGE_LIMIT_MB = 64;
/** A process that is stuck in the kernel cannot be killed, and is not waited for. */
const EXIT_LIMIT_MS = 500;
/** Lets the last message of a process be read after its exit. */
const LAST_MESSAGE_MS = 10;

process.on("exit", () => void endPluginProcesses());

/**
 * The engine's end of one plugin's process. A thread would not do: one that is blocked in a system call cannot be
 * terminated, and keeps its whole process from exiting.
 */
export class PluginProcess {
  /** Answers the plugin's questions. Without it, each answer is undefined. */
  onQuestion: ((question: Question) => unknown) | undefined;
  readonly #onFault: (cause: string) => void;
  readonly #child: ChildProcess;
  readonly #requests: Socket | undefined;
  readonly #messages: Socket | undefined;
  readonly #exited: Promise<void>;
  #pending: { resolve(outcome: Outcome): void; reject(error: Error): void } | undefined;
  #failure: Error | undefined;
  #partialLine = "";

  /** `onFault` hears of what goes wrong outside a request. `label` is only for the list of processes. */
  constructor(file: string, label: string, onFault: (cause: string) => void) {
    this.#onFault = onFault;
    const { program, env } = findRuntime();
    this.#child = spawn(program, [file, PLUGIN_PROCESS_FLAG, String(process.pid), label], {
      env,
      // It leads a process group, so that the programs which it starts can be ended with it.
      detached: process.platform !== "win32",
      windowsHide: true,
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    runningProcesses.add(this);
    this.#exited = new Promise<void>((resolve) => {
      this.#child.on("error", (error) => resolve(this.#fail(`its process could not start (${error.message})`)));
      this.#child.on("exit", (code, signal) => {
        const cause = signal ? `its process was ended by ${signal}` : `it exited with code ${code}`;
        if (!this.#failure) setTimeout(() => this.#fail(cause), LAST_MESSAGE_MS);
        resolve();
      });
    });
    // These are missing where the system has no descriptors left.
    this.#requests = this.#child.stdio?.[REQUEST_DESCRIPTOR] as Socket | undefined;
    this.#messages = this.#child.stdio?.[MESSAGE_DESCRIPTOR] as Socket | undefined;
    this.#messages?.setEncoding("utf8").on("data", (text: string) => this.#receive(text));
    // An idle plugin must not keep a host or a command from exiting.
    this.#child.unref();
    for (const socket of [this.#requests, this.#messages]) socket?.on("error", () => undefined).unref();
  }

  get isAlive(): boolean {
    return this.#failure === undefined;
  }

  /** Call this first. A process tells that it is ready by sending an outcome. */
  async waitUntilReady(limitMs: number): Promise<void> {
    await this.#waitForOutcome(limitMs);
  }

  /** Rejects with what the plugin threw. If the plugin is late, its process is ended. */
  async request(request: Request, limitMs: number): Promise<unknown> {
    if (this.isAlive) this.#requests?.write(`${JSON.stringify(request)}\n`);
    return unwrapOutcome(await this.#waitForOutcome(limitMs));
  }

  async end(reason: Error = new Error("its process was ended")): Promise<void> {
    if (!this.#failure) {
      this.#failure = reason;
      this.#pending?.reject(reason);
      this.#partialLine = "";
      this.#kill();
      for (const socket of [this.#requests, this.#messages]) socket?.destroy();
    }
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([this.#exited, new Promise((resolve) => (timer = setTimeout(resolve, EXIT_LIMIT_MS)))]);
    clearTimeout(timer);
    runningProcesses.delete(this);
  }

  #kill(): void {
    const { pid } = this.#child;
    if (pid === undefined) return;
    try {
      process.kill(-pid, "SIGKILL");
    } catch {
      this.#child.kill("SIGKILL"); // Windows has no process groups.
    }
  }

  #fail(cause: string): void {
    if (this.#failure) return;
    if (!this.#pending) this.#onFault(cause);
    void this.end(new Error(cause));
  }

  async #waitForOutcome(limitMs: number): Promise<Outcome> {
    if (this.#failure) throw this.#failure;
    let isWaiting = true;
    const giveUp = (): void => {
      if (isWaiting) void this.end(new TimeoutError(limitMs));
    };
    // If it was this process that was busy, the outcome is already in the pipe, and is read before an immediate runs.
    const timer = setTimeout(() => setImmediate(giveUp), limitMs);
    try {
      return await new Promise<Outcome>((resolve, reject) => {
        this.#pending = { resolve, reject };
      });
    } finally {
      isWaiting = false;
      this.#pending = undefined;
      clearTimeout(timer);
    }
  }

  #receive(text: string): void {
    const lines = text.split("\n");
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = lines.pop() ?? "";
    if (this.#partialLine.length > MESSAGE_LIMIT_MB * 2 ** 20) this.#fail(`it gave more than ${MESSAGE_LIMIT_MB} MB`);
    for (const line of lines) {
      const message = parseMessage(line);
      if (message?.kind === "outcome") this.#pending?.resolve(message.outcome);
      else if (message?.kind === "question") this.#messages?.write(`${this.#answer(message.question)}\n`);
      else if (message?.kind === "fault") this.#onFault(message.cause);
      else if (message?.kind === "ending") this.#fail(message.cause);
    }
  }

  #answer(question: Question): string {
    try {
      return JSON.stringify({ value: this.onQuestion?.(question) });
    } catch (error) {
      return JSON.stringify(wrapError(error));
    }
  }
}

function parseMessage(line: string): Message | undefined {
  try {
    return line ? (JSON.parse(line) as Message) : undefined;
  } catch {
    return undefined; // The plugin has written to the descriptor itself.
  }
}

/** Under Bun and Electron, `execPath` may be the host's own program, which runs a script only when told to. */
function findRuntime(): { program: string; env: NodeJS.ProcessEnv } {
  const { env, execPath, versions } = process;
  if (versions.electron) return { program: execPath, env: { ...env, ELECTRON_RUN_AS_NODE: "1" } };
  if (!versions.bun) return { program: execPath, env };
  const node = findProgram(process.platform === "win32" ? "node.exe" : "node", env);
  return node ? { program: node, env } : { program: execPath, env: { ...env, BUN_BE_BUN: "1" } };
}
