import { asFields, asList, asTexts, type Fields } from "../shared/fields.ts";
import type { ContextMessage } from "../shared/insertions.ts";

export const identify = (message: Fields): string => String(asFields(message.info).id);

/** The text of a prompt, without the parts that OpenCode or a plugin has added. */
export function joinPrompt(parts: unknown): string {
  return asTexts(...asList(parts).map((part) => !part.synthetic && part.text)).join("\n");
}

export function describeMessages(messages: Fields[]): ContextMessage[] {
  return messages.map((message) => {
    const id = identify(message);
    if (asFields(message.info).role !== "user") return { id };
    return findCompactionPart(message) ? { id, isSummary: true } : { id, prompt: joinPrompt(message.parts) };
  });
}

/** Of all a session's messages, those that its model is sent: the last summary, the turns it kept, and what followed. */
export function selectContext(history: Fields[]): Fields[] {
  const summaryAt = history.findLastIndex((message) => {
    const { summary, finish, error } = asFields(message.info);
    return summary === true && Boolean(finish) && !error;
  });
  const requestId = asFields(history[summaryAt]?.info).parentID;
  const requestAt = history.findIndex((message) => identify(message) === requestId);
  if (requestAt < 0) return history;

  const tailId = findCompactionPart(history[requestAt] ?? {})?.tail_start_id;
  const tailAt = history.findIndex((message) => identify(message) === tailId);
  const tail = tailAt < 0 ? [] : history.slice(tailAt, requestAt);
  return [...history.slice(requestAt, summaryAt + 1), ...tail, ...history.slice(summaryAt + 1)];
}

function findCompactionPart(message: Fields): Fields | undefined {
  return asList(message.parts).find(({ type }) => type === "compaction");
}
