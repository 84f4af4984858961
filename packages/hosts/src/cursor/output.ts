import type { Reply } from "@cuecard/core";

/** An answer that does not fit its event's schema blocks the call, so it holds no field beyond these. */
export function renderOutput({
  context,
  decision = "none",
  reason,
  objection,
}: Partial<Reply> = {}): object | undefined {
  // The CLI gives the model the user's message, and drops the agent's.
  if (decision !== "none") return { permission: "deny", user_message: reason, agent_message: reason };
  if (objection) return { followup_message: objection };
  return context ? { additional_context: context } : undefined;
}
