import { type Action, type EventInput, MAIN_AGENT, type Reply } from "@cuecard/core";
import type { Engine } from "@cuecard/engine";
import { writeFiles } from "./scratch.ts";

/** All that came of one move of a scripted agent. */
export type Turn = Reply;

/** A scripted agent. A tool move sends `before-tool` and then, unless the call is stopped, `after-tool`. */
export interface TestAgent {
  readonly conversation: string;
  start(): Promise<Turn>;
  prompt(text: string): Promise<Turn>;
  read(path: string): Promise<Turn>;
  /** Really writes the file, unless stopped. */
  write(path: string, content?: string): Promise<Turn>;
  search(directory: string): Promise<Turn>;
  /** Does not run the command. `run` is called in its place, unless the call is stopped. */
  shell(command: string, run?: () => unknown): Promise<Turn>;
  compact(): Promise<Turn>;
  stop(): Promise<Turn>;
  /** Any event, as this agent. */
  send(event: Omit<EventInput, "conversation" | "agent">): Promise<Turn>;
  /** A new subagent in the same conversation. */
  subagent(): TestAgent;
}

let subagents = 0;

export function scriptedAgent(engine: Engine, conversation: string, agent: string = MAIN_AGENT): TestAgent {
  const send: TestAgent["send"] = (event) => engine.handle({ ...event, conversation, agent });
  const call = async (tool: string, action: Partial<Action>, run?: () => unknown): Promise<Turn> => {
    const before = await send({ kind: "before-tool", tool, action });
    if (before.decision !== "none") return before;
    await run?.();
    const after = await send({ kind: "after-tool", tool, action, succeeded: true });
    return {
      ...before,
      context: before.context + after.context,
      blocks: [...before.blocks, ...after.blocks],
      messages: [...before.messages, ...after.messages],
      diagnostics: [...before.diagnostics, ...after.diagnostics],
    };
  };
  return {
    conversation,
    start: () => send({ kind: "start", source: "new" }),
    prompt: (prompt) => send({ kind: "prompt", prompt, typed: true }),
    read: (path) => call("read", { reads: [path] }),
    write: (path, content = "") =>
      call("write", { writes: [path] }, () => writeFiles(engine.root, { [path]: content })),
    search: (directory) => call("search", { searches: [directory] }),
    shell: (command, run) => call("shell", { command }, run),
    compact: () => send({ kind: "compacted" }),
    stop: () => send({ kind: "stop" }),
    send,
    subagent: () => scriptedAgent(engine, conversation, `subagent-${++subagents}`),
  };
}
