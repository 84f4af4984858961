import { type Conversation, type EngineInput, type Host, messageOf, oneLine, type Reply } from "@cuecard/core";
import { appendLog, toLogEntry } from "@cuecard/engine/internal";

// What happens when cuecard's own code throws. Content fails open, and guards fail closed.

export function logFailure(stateDirectory: string | undefined, host: string, error: unknown): void {
  const message = `The hook failed: ${oneLine(messageOf(error), 300)}`;
  const entry = toLogEntry({ severity: "error", code: "hook_failed", message });
  appendLog(stateDirectory, [{ ...entry, host }]);
}

export function explainFailure(error: unknown): string {
  const cause = oneLine(messageOf(error), 200).replace(/\.$/, "");
  return `cuecard has failed (${cause}), so its guards cannot check writes. The user can find the cause with: cuecard doctor`;
}

function mayWrite({ event }: EngineInput): boolean {
  if (event?.kind !== "before-tool") return false;
  const { command, writes = [], effect } = event.action ?? {};
  return command !== undefined || writes.length > 0 || effect === "changes";
}

/** Takes the engine's place after a failure: it stops each call that may write, and tells the user at each prompt. */
export function failingConversation<Memory>(host: Host, error: unknown): Conversation<Memory> {
  const reason = explainFailure(error);
  const silence: Reply = { context: "", blocks: [], decision: "none", reason: "", messages: [], diagnostics: [] };
  return {
    getMemory: () => ({}),
    async send(input) {
      if (input.event?.kind === "prompt") return { ...silence, messages: [reason] };
      if (!mayWrite(input)) return silence;
      const decision = host.ask && input.canAsk !== false ? "ask" : "deny";
      return { ...silence, decision, reason, messages: [reason] };
    },
  };
}
