import { findMarkers, type Marker } from "@cuecard/core";
import { asFields, asList, asText, asTexts, defined, type Fields, parseLine } from "../shared/fields.ts";
import { linesBackward, linesForward } from "../shared/transcript-file.ts";

/** What cuecard needs of one record of a transcript. */
export interface Message {
  /** In milliseconds since the epoch. */
  time: number;
  markers: Marker[];
  /** For a prompt: its text, as the `prompt` event gave it. */
  prompt?: string;
  /** For a tool's result: the tool, and the length of its text. */
  result?: { tool: string; characters: number };
  isAnswer?: boolean;
  /** Set on the record of a compaction, which takes the place of all before it. */
  isSummary?: boolean;
  /** For a record that a fork has copied: the session that it came from. */
  parent?: string;
}

const CONTEXT_TAG = "<qwen:user-prompt-submit-context>";
const PASTE_PLACEHOLDER = "[Pasted Content ";
const LOSS_RECORDS = { rewind: '"subtype":"rewind"', compaction: '"subtype":"chat_compression"' };

/** The words that the user typed, unless a placeholder in them stands for pasted text that only `sent` holds. */
export function choosePrompt(typed: string | undefined, sent: string): string {
  return typed === undefined || typed.includes(PASTE_PLACEHOLDER) ? sent : typed;
}

/** The messages that lead to the transcript's end, the latest first. A rewind leaves others in the file. */
export function* readMessagesBackward(path: string, size: number): Generator<Message> {
  let wanted: unknown;
  for (const line of linesBackward(path, size)) {
    const record = parseLine(line);
    if (record.uuid === undefined || (wanted !== undefined && record.uuid !== wanted)) continue;
    yield* parseMessages(record);
    wanted = record.parentUuid;
    if (!wanted) return;
  }
}

/** Which kinds of loss are recorded after `offset`. */
export function readLosses(path: string, offset: number, size: number): { rewind: boolean; compaction: boolean } {
  const losses = { rewind: false, compaction: false };
  for (const [line] of linesForward(path, offset, size)) {
    // Inside a JSON string these quotes would be escaped, so no quoted text can match.
    losses.rewind ||= line.includes(LOSS_RECORDS.rewind);
    losses.compaction ||= line.includes(LOSS_RECORDS.compaction);
  }
  return losses;
}

function parseMessages(record: Fields): Message[] {
  const parent = asText(asFields(record.forkedFrom).sessionId);
  const common = { time: Date.parse(String(record.timestamp)), markers: [], ...defined({ parent }) };
  const details = asFields(record.systemPayload);
  if (record.subtype === "chat_compression") {
    // A fast compression writes no summary, and keeps the messages with fewer results.
    const kept = asList(details.compressedHistory).flatMap(({ parts }) => asList(parts));
    return [{ ...common, isSummary: true, markers: findPromptMarkers(kept) }];
  }

  const parts = asList(asFields(record.message).parts);
  if (record.type === "assistant") return [{ ...common, isAnswer: true }];
  if (record.type === "tool_result") return parts.flatMap(parseResult).map((result) => ({ ...common, ...result }));
  if (record.type !== "user") return [];
  const texts = asTexts(...parts.map(({ text }) => text));
  const sent = texts.filter((text) => !text.startsWith(CONTEXT_TAG)).join("");
  // A subtype marks a message that a machine has written, such as a job's notification.
  const prompt = record.subtype === undefined ? choosePrompt(asText(details.displayText), sent) : undefined;
  return [{ ...common, ...defined({ prompt }), markers: findPromptMarkers(parts.slice(1)) }];
}

function findPromptMarkers(parts: Fields[]): Marker[] {
  const texts = asTexts(...parts.map(({ text }) => text));
  return texts.filter((text) => text.startsWith(CONTEXT_TAG)).flatMap(findMarkers);
}

function parseResult({ functionResponse }: Fields): Pick<Message, "result" | "markers">[] {
  const { name, response } = asFields(functionResponse);
  if (typeof name !== "string") return [];
  const { output, error } = asFields(response);
  const result = { tool: name, characters: asText(output)?.length ?? 0 };
  // A copy, since a marker cut from the text itself would keep all of a long result in memory.
  return [{ result, markers: structuredClone(findMarkers(asTexts(output, error).join("\n"))) }];
}
