import type { Action } from "./action.ts";

/** `compacted` stands for any loss of context, a rewind too. The event's `cause` says which. */
export type EventKind = "start" | "prompt" | "before-tool" | "after-tool" | "compacted" | "stop";

/** The agent id of a conversation's main agent. Any other id is a subagent. */
export const MAIN_AGENT = "main";

/** An entry in a host's own todo list. */
export interface HostTodo {
  text: string;
  status: "pending" | "in_progress" | "done";
}

/** A command that the host runs in the background. */
export interface Job {
  id: string;
  status: "running" | "ended";
  command?: string;
  /** The absolute path of the file that takes its output. */
  output?: string;
}

/** What the user answered to a question that the agent put through the host's question tool. */
export interface Answer {
  question: string;
  answer: string;
}

/** Something that happened in a conversation, in the same form on every host. */
export interface Event {
  kind: EventKind;
  conversation: string;
  /** `MAIN_AGENT`, or a subagent's id. */
  agent: string;
  /** On `start`: why. A subagent's start is `new`. */
  source?: "new" | "resume" | "clear";
  /** On `prompt`: its text. */
  prompt?: string;
  /** On `prompt`: false when a machine made it, such as a job's notification or a refused stop. */
  typed?: boolean;
  /** On tool events: the host's name for the tool. */
  tool?: string;
  /** On tool events: what the call does. */
  action?: Action;
  /** On `after-tool`: false when the call is known to have failed. */
  succeeded?: boolean;
  /** On `after-tool` of a shell command: what it printed. Of a very long output, only the start and the end. */
  output?: string;
  /** On `after-tool` of a shell command that has ended: its exit code, where the host tells it. */
  exitCode?: number;
  /** On `after-tool` of the host's question tool: what the user answered. */
  answers?: Answer[];
  /** On `after-tool`: the absolute path of the plan that the user has just approved. */
  approvedPlan?: string;
  /** On `stop`: the agent's last message to the user. */
  lastMessage?: string;
  /** On `compacted`: why context was lost. An event that does not say is a compaction. */
  cause?: "compaction" | "rewind";
  /**
   * On `compacted`, and with `fork`: the user's prompts that the context still holds word for word, oldest first.
   * After a rewind or a fork, the last of them is where the conversation now stands. Left out where it is not known.
   */
  keptPrompts?: string[];
  /** On the first event that shows that this conversation began as a copy of another, whose id is `parent` if known. */
  fork?: { parent?: string };
  /** Whether the host is in its own plan mode. Left out when the event does not say. */
  planMode?: boolean;
  /** The absolute directories where the host keeps its plan files. */
  planDirectories?: string[];
  /** The whole list of the host's own todo tool: after its call, or else at a stop and a compaction. */
  todos?: HostTodo[];
  /** The background jobs that this event tells of. Jobs left out are unchanged. */
  jobs?: Job[];
  /** On `stop`: true when the agent was already sent back once for this prompt. */
  repeated?: boolean;
  /** The context window in tokens, where the host reports it. */
  window?: number;
}
