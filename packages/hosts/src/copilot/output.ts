import type { Reply } from "@cuecard/core";
import { userText } from "../shared/hook-output.ts";

/** The CLI reads an answer's fields at the top level. Before it may come a line for the user. */
export function renderCliOutput(replies: Partial<Reply>[]): object | undefined {
  const { context, decision = "none", reason, objection } = replies.at(-1) ?? {};
  const answer = {
    ...(context && { additionalContext: context }),
    ...(decision !== "none" && { permissionDecision: decision, permissionDecisionReason: reason }),
    ...(objection && { decision: "block", reason: objection }),
  };
  const message = joinMessages(replies);
  if (message) return [{ type: "progress", message }, answer];
  return Object.keys(answer).length > 0 ? answer : undefined;
}

/** VS Code reads the same fields inside `hookSpecificOutput`. */
export function renderEditorOutput(hookEventName: string, replies: Partial<Reply>[]): object | undefined {
  const answer = renderCliOutput([{ ...replies.at(-1), messages: [] }]);
  const systemMessage = joinMessages(replies);
  if (!answer) return systemMessage ? { systemMessage } : undefined;
  return { ...(systemMessage && { systemMessage }), hookSpecificOutput: { hookEventName, ...answer } };
}

const joinMessages = (replies: Partial<Reply>[]): string =>
  userText(replies.map(({ messages = [] }) => ({ messages })));
