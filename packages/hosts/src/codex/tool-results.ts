import { limitOutput } from "../shared/command-output.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asText, type Fields } from "../shared/fields.ts";
import { readExitCode } from "./transcript.ts";

const TRUNCATION_NOTE = /^Warning: truncated output \(.*\)\nTotal output lines: \d+\n\n/;

/** What the result of a call tells. A patch that does not apply fires no hook, so only a command can have failed. */
export function readResult(payload: Fields): Omit<HostEvent, "kind"> {
  const response = asText(payload.tool_response);
  if (payload.tool_name !== "Bash" || response === undefined) return { succeeded: true };
  const output = limitOutput(response.replace(TRUNCATION_NOTE, ""));
  const exitCode = readExitCode(asText(payload.transcript_path) ?? "", asText(payload.tool_use_id));
  return exitCode === undefined ? { output, succeeded: true } : { output, exitCode, succeeded: exitCode === 0 };
}
