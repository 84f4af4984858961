import { existsSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { writeFileAtomic } from "@cuecard/files";
import type { Call, NativeCall } from "../calls.ts";
import type { HostProcess } from "../host-process.ts";
import type { Dialect } from "../model-server.ts";

/** What a driver is given to run its host with. */
export interface Stage {
  /** The directory of the host's installed programs. */
  bin: string;
  home: string;
  cwd: string;
  /** The folders that the user trusts. */
  trusted: string[];
  modelUrl: string;
  /** Whether commands run in the host's own sandbox, where it has one that can be turned on. */
  sandbox: boolean;
  start<Message>(argv: string[], env: Record<string, string>): HostProcess<Message>;
  /** Connects to a port that the host listens on. */
  connect(port: number): Promise<Socket>;
  /** Adds a line to the host's output. */
  log(line: string): void;
  /** Notes a question that the host put to the user, who always says no. */
  asked(question: string): void;
}

/** What a user can do in a host. One that the host offers only on a screen, or not at all, is left out. */
export interface Controls {
  /** Resolves when the turn has ended. */
  prompt(text: string, planMode: boolean): Promise<void>;
  compact?(): Promise<void>;
  /** Ends the host, starts it again and resumes the conversation. */
  resume(): Promise<void>;
  /** Begins a new conversation. */
  clear(): Promise<void>;
  /** Goes on in a copy of the conversation. */
  fork?(): Promise<void>;
  /** Takes back the last prompt and all that followed it. */
  rewind?(): Promise<void>;
  /** Resolves when no turn is running, on a host where one can begin without a prompt. */
  settle?(): Promise<void>;
}

export interface Driver extends Omit<Dialect, "translate"> {
  /** What to install, at exact versions. */
  packages: string[];
  translate(call: Call, cwd: string): NativeCall[];
  open(stage: Stage): Promise<Controls>;
}

/** Sets top-level keys in a JSON file, and keeps the others. */
export function writeSettings(path: string, settings: object): void {
  const existing: object = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  writeFileAtomic(path, JSON.stringify({ ...existing, ...settings }, null, 2));
}
