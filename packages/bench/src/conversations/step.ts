/** What the user typed. */
export interface PromptStep {
  kind: "prompt";
  text: string;
}

/** A tool call of the main agent, under Claude Code's name for the tool, with its result. */
export interface ToolStep {
  kind: "tool";
  name: string;
  input: Record<string, unknown>;
  output: string;
  isError: boolean;
}

/** A compaction, with the summary that the host wrote. */
export interface CompactionStep {
  kind: "compaction";
  summary: string;
}

export type Step = PromptStep | ToolStep | CompactionStep;
