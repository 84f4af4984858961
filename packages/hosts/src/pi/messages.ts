import { asText, type Fields, joinText, parseLine } from "../shared/fields.ts";
import type { ContextMessage } from "../shared/insertions.ts";
import { linesForward, transcriptSize } from "../shared/transcript-file.ts";

/** Messages have no ids. Extensions' own get none here, since they may be made anew for each request. */
export function identify({ role, timestamp, toolCallId }: Fields): string | undefined {
  return role === "custom" || role === "system" ? undefined : `${role} ${timestamp} ${toolCallId ?? ""}`;
}

export function describeMessages(messages: Fields[]): ContextMessage[] {
  return messages.flatMap((message): ContextMessage[] => {
    const id = identify(message);
    if (id === undefined) return [];
    if (message.role === "user") return [{ id, prompt: joinText(message.content) }];
    return [{ id, isSummary: message.role === "compactionSummary" }];
  });
}

/** The id of the session that is saved in a file. Its first record has it. */
export function readSessionId(path: string): string | undefined {
  const [first] = linesForward(path, 0, transcriptSize(path) ?? 0);
  return first && asText(parseLine(first[0]).id);
}
