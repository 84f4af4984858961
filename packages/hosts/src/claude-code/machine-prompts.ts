import { hashText } from "@cuecard/core";
import { asList, asTexts, type Fields } from "../shared/fields.ts";

export interface ScheduleMemory {
  /** The hashes of the prompts that were scheduled at the last stop. They come back as if the user had typed them. */
  scheduled: string[] | undefined;
}

/** How the messages of background jobs, other agents, MCP channels and Claude Code itself begin. */
const MACHINE_OPENINGS = [
  "<task-notification",
  "<teammate-message",
  "<agent-message",
  "<cross-session-message",
  "Another Claude session sent a message",
  "<channel source=",
  "<local-command-",
  "<bash-",
];
/** A stop lists only the start of a long scheduled prompt. */
const COMPARED_LENGTH = 500;

const hashStart = (prompt: string): string => hashText(prompt.trim().slice(0, COMPARED_LENGTH));

export function noteSchedule({ session_crons: crons }: Fields, memory: Partial<ScheduleMemory>): void {
  const prompts = asTexts(...asList(crons).map(({ prompt }) => prompt));
  memory.scheduled = prompts.length > 0 ? prompts.map(hashStart) : undefined;
}

/** Claude Code runs the same hook for every prompt, and does not say who wrote it. */
export function isTyped(prompt: string, { scheduled }: Partial<ScheduleMemory>): boolean {
  const text = prompt.trim();
  if (MACHINE_OPENINGS.some((opening) => text.startsWith(opening))) return false;
  // The user's words may follow a reminder.
  if (text.startsWith("<system-reminder>") && text.endsWith("</system-reminder>")) return false;
  return !scheduled?.includes(hashStart(prompt));
}
