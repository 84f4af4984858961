import { isRecord } from "@cuecard/core";
import type { Step, ToolStep } from "./step.ts";

type Fields = Record<string, unknown>;

/** The host writes these in the user's name. */
const NOT_TYPED =
  /^\s*(?:<command-|<local-command|<task-notification|<system-reminder|<bash-|\[Request interrupted|Caveat:)/;

/** The main agent's steps in a Claude Code transcript, with the directory and branch that it began in. */
export function parseTranscript(transcript: string): { cwd: string; branch: string; steps: Step[] } {
  const records = parseRecords(transcript);
  const steps: Step[] = [];
  const calls = new Map<unknown, ToolStep>();
  for (const record of records) {
    const parts = listParts(isRecord(record.message) ? record.message.content : undefined);
    for (const part of parts) {
      if (part.type === "tool_use") {
        const input = isRecord(part.input) ? part.input : {};
        const call: ToolStep = { kind: "tool", name: String(part.name), input, output: "", isError: false };
        calls.set(part.id, call);
        steps.push(call);
      }
      const answered = part.type === "tool_result" ? calls.get(part.tool_use_id) : undefined;
      if (!answered) continue;
      answered.output = joinText(listParts(part.content));
      answered.isError = part.is_error === true;
    }
    if (record.type !== "user") continue;
    const text = joinText(parts);
    if (record.isCompactSummary) steps.push({ kind: "compaction", summary: text });
    else if (text.trim() !== "" && !NOT_TYPED.test(text)) steps.push({ kind: "prompt", text });
  }
  const first = records.find((record) => typeof record.cwd === "string");
  return { cwd: String(first?.cwd ?? ""), branch: String(first?.gitBranch ?? ""), steps };
}

/** The main agent's records, each once. A resumed conversation repeats earlier ones. */
function parseRecords(transcript: string): Fields[] {
  const seen = new Set<unknown>();
  return transcript.split("\n").flatMap((line) => {
    const record = parseLine(line);
    if (!isRecord(record) || record.isSidechain || record.isMeta || seen.has(record.uuid)) return [];
    if (record.uuid) seen.add(record.uuid);
    return [record];
  });
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    // A transcript may be saved while its last line is still being written.
    return undefined;
  }
}

function listParts(content: unknown): Fields[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.filter(isRecord) : [];
}

function joinText(parts: Fields[]): string {
  return parts.flatMap((part) => (part.type === "text" ? [String(part.text)] : [])).join("\n");
}
