import type { Reply, Verdict } from "@cuecard/core";
import { userText } from "../shared/hook-output.ts";

/** The last argument is the answer. The other replies only add messages for the user. */
export function renderOutput(
  hookEventName: string,
  replies: Reply[],
  { context, reason, objection }: Reply,
): object | undefined {
  const systemMessage = userText(replies);
  const output = {
    ...(systemMessage && { systemMessage }),
    ...((objection ?? reason) && { decision: "deny", reason: objection ?? reason }),
    ...(context && { hookSpecificOutput: { hookEventName, additionalContext: context } }),
  };
  return Object.keys(output).length > 0 ? output : undefined;
}

/** Always a refusal, since a question hangs a headless run. */
export function renderRefusal(hookEventName: unknown, { reason }: Pick<Verdict, "decision" | "reason">): object {
  const systemMessage = userText([{ messages: [reason] }]);
  return hookEventName === "BeforeTool" ? { systemMessage, decision: "deny", reason } : { systemMessage };
}
