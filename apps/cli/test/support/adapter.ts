import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type EngineInput, MAIN_AGENT, type Reply } from "@cuecard/core";
import { HOST_DEFINITIONS } from "@cuecard/hosts";
import { onTestFinished } from "vitest";
import type { HookHost } from "./hooks.ts";

const SILENCE: Reply = { context: "", blocks: [], decision: "none", reason: "", messages: [], diagnostics: [] };

function loadAdapter(host: string) {
  return HOST_DEFINITIONS.find(({ capabilities }) => capabilities.id === host).adapter();
}

/** A conversation with no engine behind it, which collects the events that it is sent. */
function recordEvents() {
  const events: NonNullable<EngineInput["event"]>[] = [];
  const memories = {};
  const conversation = {
    getMemory(agent = MAIN_AGENT) {
      memories[agent] ??= {};
      return memories[agent];
    },
    async send({ event }: EngineInput) {
      if (event) events.push(event);
      return SILENCE;
    },
  };
  return { events, conversation };
}

/** Loads an in-process host's adapter as the host does, with `api` for what the host hands its plugins. */
export async function attachAdapter(host: "opencode" | "pi", api: object) {
  const { events, conversation } = recordEvents();
  const connection = {
    env: { HOME: "/home/user" },
    run: (_id, handler) => handler(conversation),
    tools: async () => [],
    logError(error: unknown) {
      throw error;
    },
  };
  return { events, hooks: await (await loadAdapter(host)).attach(connection, api) };
}

/** Feeds a host's recorded payloads to its adapter, and gives the events that it makes of each. */
export function openAdapter(host: HookHost) {
  const directory = mkdtempSync(join(tmpdir(), "cuecard-adapter-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const { events, conversation } = recordEvents();
  let transcript = join(directory, "first.jsonl");
  return {
    directory,
    /** Goes on in another transcript. */
    switchTo(name: string) {
      transcript = join(directory, `${name}.jsonl`);
    },
    /** Adds to the transcript, and gives its size. */
    record(...records: object[]): number {
      appendFileSync(transcript, records.map((each) => `${JSON.stringify(each)}\n`).join(""));
      return readFileSync(transcript).length;
    },
    async send(name: string, changes: object = {}): Promise<NonNullable<EngineInput["event"]>[]> {
      const text = readFileSync(new URL(`../fixtures/payloads/${host}/${name}.json`, import.meta.url), "utf8");
      const payload = { ...JSON.parse(text), transcript_path: transcript, ...changes };
      const request = { host, payload, cwd: directory, env: { HOME: directory }, startedAt: Date.now() };
      await (await loadAdapter(host)).parse(request).handler(conversation);
      return events.splice(0);
    },
  };
}
