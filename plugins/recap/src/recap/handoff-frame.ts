// A handoff prompt reaches the new conversation as if the user had typed it. Its first and last lines tell it apart,
// and name the record that it was made from.

const CLOSING = "End of the cuecard handoff.";
const OPENING_PATTERN = /cuecard\s+handoff\s+from\s+conversation\s+(\S{1,600})\s+at\s+turn\s+(\d+)\./;
const CLOSING_PATTERN = /End\s+of\s+the\s+cuecard\s+handoff\./g;

export interface Handoff {
  conversation: string;
  /** The number of the last turn that it tells of. */
  turn: number;
  body: string;
}

export function frameHandoff({ conversation, turn, body }: Handoff): string {
  const id = encodeURIComponent(conversation.toWellFormed());
  return `This is a cuecard handoff from conversation ${id} at turn ${turn}.\n${body}\n${CLOSING}`;
}

/** The handoff within a prompt, and what the user typed before and after it. */
export function parseHandoff(prompt: string): (Handoff & { typed: string }) | undefined {
  const opening = OPENING_PATTERN.exec(prompt);
  if (!opening) return undefined;
  const [line, id = "", turn] = opening;
  const before = prompt.slice(0, opening.index).replace(/This\s+is\s+a\s+$/, "");
  const rest = prompt.slice(opening.index + line.length);
  const closing = [...rest.matchAll(CLOSING_PATTERN)].at(-1);
  const after = closing ? rest.slice(closing.index + closing[0].length) : "";
  const typed = [before.trim(), after.trim()].filter((text) => /[\p{L}\p{N}]/u.test(text)).join("\n\n");
  return { conversation: decodeId(id), turn: Number(turn), body: rest.slice(0, closing?.index).trim(), typed };
}

function decodeId(id: string): string {
  try {
    return decodeURIComponent(id);
  } catch {
    return id;
  }
}
