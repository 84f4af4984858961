import { type Diagnostic, oneLine } from "@cuecard/core";
import { amend, type ConversationState, type MapContext, type WorktreeState } from "./state.ts";

export function bypassDiagnostic(reason: string): Diagnostic {
  const message = `The map's strict mode is lifted for this prompt: ${oneLine(reason, 300)}`;
  return { severity: "info", code: "map_bypassed", message };
}

/** Starts a bypass when the agent runs `map bypass`, and ends it at the next prompt. */
export function trackBypass(context: MapContext): void {
  const { event, state } = context;
  if (event.kind === "prompt" && event.typed !== false) {
    takePending(context);
    amend<ConversationState>(state.conversation, { isBypassed: false });
  }
  const reason = event.action?.invokes?.map(reasonIn).find(Boolean);
  if (reason && event.kind === "before-tool") begin(context, reason);
  // The command left word for whichever conversation edits next. This one asked, so no other may have it.
  if (reason && event.kind === "after-tool") takePending(context);
}

/** Whether this conversation has a bypass, counting one that the user ran in a terminal. */
export function isBypassed(context: MapContext): boolean {
  if (context.state.conversation.get<ConversationState>()?.isBypassed) return true;
  const reason = takePending(context);
  if (reason) begin(context, reason);
  return Boolean(reason);
}

function reasonIn([group, command, ...rest]: string[]): string | undefined {
  if (group !== "map" || command !== "bypass") return undefined;
  const [flag, value] = rest;
  return (flag === "--why" ? value : /^--why=(.*)/s.exec(flag ?? "")?.[1])?.trim();
}

function begin(context: MapContext, reason: string): void {
  amend<ConversationState>(context.state.conversation, { isBypassed: true });
  context.report(bypassDiagnostic(reason));
}

function takePending({ state }: MapContext): string | undefined {
  const reason = state.worktree.get<WorktreeState>()?.bypass;
  if (reason) amend<WorktreeState>(state.worktree, { bypass: undefined });
  return reason;
}
