import type { Reply, Verdict } from "@cuecard/core";

/** What the user is shown of some replies, under cuecard's name. */
export function userText(replies: Pick<Reply, "messages">[]): string {
  return replies.flatMap(({ messages }) => messages.map((message) => `cuecard: ${message}`)).join("\n");
}

/**
 * The output that Claude Code and Codex share. It holds no field beyond these, since Codex drops an output with one
 * that it does not know. The last reply is the answer; earlier ones only add messages for the user.
 */
export function hookOutput(hookEventName: string, replies: Reply[]): object | undefined {
  const { context = "", decision = "none", reason = "", objection } = replies.at(-1) ?? {};
  const systemMessage = userText(replies);
  const specific = {
    ...(context && { additionalContext: context }),
    ...(decision !== "none" && { permissionDecision: decision, permissionDecisionReason: reason }),
  };
  const output = {
    ...(systemMessage && { systemMessage }),
    ...(objection && { decision: "block", reason: objection }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName, ...specific } }),
  };
  return Object.keys(output).length > 0 ? output : undefined;
}

export function hookRefusal(
  hookEventName: unknown,
  { decision, reason }: Pick<Verdict, "decision" | "reason">,
): object {
  const systemMessage = userText([{ messages: [reason] }]);
  if (hookEventName !== "PreToolUse") return { systemMessage };
  return {
    systemMessage,
    hookSpecificOutput: { hookEventName, permissionDecision: decision, permissionDecisionReason: reason },
  };
}
