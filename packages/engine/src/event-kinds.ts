import { DiagnosticError, type EventKind, nearestName } from "@cuecard/core";

const EVENT_KINDS: EventKind[] = ["start", "prompt", "before-tool", "after-tool", "compacted", "stop"];

/** Plain JavaScript has no compiler to find a misspelt kind, which would skip a guard without a word. */
export function checkEventKind(kind: EventKind, code: string): void {
  if (EVENT_KINDS.includes(kind)) return;
  const nearest = nearestName(String(kind), EVENT_KINDS);
  const fix = nearest ? `Did you mean ${nearest}?` : `Use one of: ${EVENT_KINDS.join(", ")}.`;
  throw new DiagnosticError({ code, message: `There is no kind of event named ${kind}.`, fix });
}
