import type { Action, EventInput } from "@cuecard/core";
import type { Conversation } from "./read-conversations.ts";
import type { Step, ToolStep } from "./step.ts";

/**
 * The events that a host would send for a step: one, or for a tool call `before-tool` and then `after-tool`.
 * The author's directory is replaced by `root`, in paths and in commands.
 */
export function toEvents(step: Step, { id, cwd }: Pick<Conversation, "id" | "cwd">, root: string): EventInput[] {
  const common = { conversation: id, cwd: root };
  if (step.kind === "prompt") return [{ ...common, kind: "prompt", prompt: step.text, typed: true }];
  if (step.kind === "compaction") return [{ ...common, kind: "compacted" }];
  const move = (text: string): string => (cwd === "" ? text : text.replaceAll(cwd, () => root));
  const call = { ...common, tool: step.name, action: toAction(step, move) };
  const result = step.name === "Bash" ? toShellResult(step, move) : {};
  return [
    { ...call, kind: "before-tool" },
    { ...call, kind: "after-tool", succeeded: !step.isError, ...result },
  ];
}

function toAction({ name, input }: ToolStep, move: (text: string) => string): Partial<Action> {
  const field = (key: string): string[] => (typeof input[key] === "string" ? [move(input[key])] : []);
  switch (name) {
    case "Read":
      return { reads: field("file_path") };
    case "Write":
    case "Edit":
    case "MultiEdit":
    case "NotebookEdit":
      return { writes: [...field("file_path"), ...field("notebook_path")], effect: "changes" };
    case "Grep":
    case "Glob":
      return { searches: [field("path")[0] || "."] };
    case "Bash":
      return { command: field("command")[0] ?? "" };
    default:
      return { effect: name.startsWith("mcp__") ? "unknown" : "none" };
  }
}

/** Claude Code tells the exit code only of a command that failed, on the first line of its output. */
function toShellResult({ output }: ToolStep, move: (text: string) => string): Partial<EventInput> {
  const failure = /^Exit code (\d+)\n?/.exec(output);
  if (!failure) return { output: move(output) };
  return { output: move(output.slice(failure[0].length)), exitCode: Number(failure[1]) };
}
