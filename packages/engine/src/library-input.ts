import { DiagnosticError, type EventInput } from "@cuecard/core";
import { checkEventKind } from "./event-kinds.ts";

export function checkEvent({ kind, conversation }: EventInput): void {
  checkConversation(conversation);
  checkEventKind(kind, "usage");
}

export function checkOutgoing({ conversation, messages }: { conversation: unknown; messages: unknown }): void {
  checkConversation(conversation);
  if (Array.isArray(messages)) return;
  const fix = "Give the messages that are about to be sent.";
  throw new DiagnosticError({ code: "usage", message: "messages is not a list.", fix });
}

function checkConversation(conversation: unknown): void {
  if (typeof conversation === "string") return;
  const fix = "Give each conversation an id, as a string.";
  throw new DiagnosticError({ code: "usage", message: "No conversation is named.", fix });
}
