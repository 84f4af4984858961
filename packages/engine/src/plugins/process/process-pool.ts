import { setTimeout as sleep } from "node:timers/promises";
import { stampOf } from "@cuecard/files";
import { PluginProcess } from "./plugin-process.ts";

const MOST_PROCESSES = 8;
const IDLE_LIMIT_MS = 5 * 60 * 1000;
/** Most hooks are quick, so waiting this long for a process in use is cheaper than starting another. */
const PATIENCE_MS = 100;
const POLL_MS = 2;

/** A process that one caller has to itself until it is given back. */
export interface Lease {
  process: PluginProcess;
  /** The stamp that each of the plugin's files had when the process loaded it. */
  stamps: Map<string, string>;
  isNew: boolean;
}

interface Member extends Lease {
  isLent: boolean;
  /** It is ended as soon as it is given back. */
  isRetired: boolean;
  idleTimer?: NodeJS.Timeout;
}

/**
 * The processes of one plugin. There is usually one. Events that overlap each get their own, so that a hook which
 * blocks or is cut off in one event does no harm to another.
 */
export class ProcessPool {
  readonly #file: string;
  readonly #label: string;
  #members: Member[] = [];
  #fault: string | undefined;

  constructor(file: string, label: string) {
    this.#file = file;
    this.#label = label;
  }

  /** Lends a process that has loaded `files` as they are now, or else a new one. */
  async lend(files: string[]): Promise<Lease> {
    const stamps = new Map(files.map((path) => [path, stampOf(path)]));
    const startedAt = performance.now();
    for (const member of this.#members) {
      if (files.some((path) => member.stamps.get(path) !== stamps.get(path))) this.#retire(member);
    }
    for (;;) {
      this.#members = this.#members.filter(({ process }) => process.isAlive);
      const idle = this.#members.find(({ isLent }) => !isLent);
      if (idle) {
        clearTimeout(idle.idleTimer);
        return Object.assign(idle, { isLent: true, isNew: false });
      }
      const mayWait = performance.now() - startedAt < PATIENCE_MS && this.#members.some((each) => !each.isRetired);
      if (!mayWait && this.#members.length < MOST_PROCESSES) return this.#start(stamps);
      await sleep(POLL_MS);
    }
  }

  giveBack(lease: Lease): void {
    const member = this.#members.find((each) => each === lease);
    if (!member?.process.isAlive) return;
    member.isLent = false;
    member.process.onQuestion = undefined;
    if (member.isRetired) this.#retire(member);
    else member.idleTimer = setTimeout(() => this.#retire(member), IDLE_LIMIT_MS).unref();
  }

  /** Makes the next caller load the plugin afresh. */
  retireAll(): void {
    for (const member of this.#members) this.#retire(member);
  }

  /** Keeps the first thing that goes wrong outside a hook, until an event can tell the user. */
  noteFault(cause: string): void {
    this.#fault ??= cause;
  }

  takeFault(): string | undefined {
    const fault = this.#fault;
    this.#fault = undefined;
    return fault;
  }

  #start(stamps: Map<string, string>): Member {
    const process = new PluginProcess(this.#file, this.#label, (cause) => {
      this.noteFault(cause);
      this.#retire(member);
    });
    const member: Member = { process, stamps, isNew: true, isLent: true, isRetired: false };
    this.#members.push(member);
    return member;
  }

  #retire(member: Member): void {
    member.isRetired = true;
    clearTimeout(member.idleTimer);
    if (!member.isLent) void member.process.end();
  }
}

const pools = new Map<string, ProcessPool>();

/** `file` is the script that serves plugins, and `plugin` is the plugin's path, or its name in a built file. */
export function findPool(file: string, plugin: string): ProcessPool {
  const key = JSON.stringify([file, plugin]);
  const pool = pools.get(key) ?? new ProcessPool(file, plugin);
  pools.set(key, pool);
  return pool;
}
