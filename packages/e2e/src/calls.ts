import type { MaybePromise } from "@cuecard/core";

/** A tool call in words that fit every host. Paths are relative to where the host was started. */
export type Call =
  | { read: string }
  | { write: string; content: string }
  | { edit: string; old: string; new: string }
  | { shell: string }
  /** `inWorktree` gives the subagent a worktree of its own, where the host can. */
  | { agent: string; steps: Step[]; inWorktree?: boolean }
  /** The host's question tool. The user chooses the first option. */
  | { question: string; options: string[] }
  /** One of cuecard's tools, over MCP or native. */
  | { cuecard: string; input: object }
  /** Any tool, under the host's own name for it. */
  | { tool: string; input: object | string };

/**
 * What the model does next. An array is calls made in parallel. A function runs while the host waits for its answer,
 * and may give the step to play. `overflow` makes the next answer report a full window, so that the host compacts.
 * `stop` ends the turn, and later steps are played once the agent is sent back.
 */
export type Step = Call | Call[] | "overflow" | "stop" | ((request: ModelRequest) => MaybePromise<Call | undefined>);

/** A call as one host's model would make it. */
export interface NativeCall {
  name: string;
  input: object | string;
}

/** The input that the question tools of Claude Code and OpenCode share. */
export function makeQuestionInput({ question, options }: Extract<Call, { question: string }>): object {
  const choices = options.map((label) => ({ label, description: "An option" }));
  return { questions: [{ question, header: "Question", options: choices, multiSelect: false }] };
}

/** A question in that input. */
export interface Question {
  question: string;
  options: { label: string }[];
}

/** What a host sent its model. */
export interface ModelRequest {
  /** `summary` is the request that a compaction makes. */
  agent: "main" | "sub" | "summary";
  system: string;
  /** Every message in order: prompts, injected context, calls and results. */
  text: string;
  /** The names of the tools on offer. */
  tools: string[];
}
