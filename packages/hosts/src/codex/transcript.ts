import { asCount, asFields, type Fields, parseLine } from "../shared/fields.ts";
import { linesBackward, transcriptSize } from "../shared/transcript-file.ts";

/** A turn's first record lies a few records before its prompt. */
const TURN_SEARCH_BYTES = 4 * 1024 * 1024;
/** A command's record is the last one when its hook runs, but for those of commands that ran beside it. */
const COMMAND_SEARCH_BYTES = 512 * 1024;

/** What only the transcript says of the current turn. */
export function readTurnFacts(path: string): { planMode: boolean; window: number | undefined } | undefined {
  let searched = 0;
  for (const line of linesBackward(path, transcriptSize(path) ?? 0)) {
    const payload = line.includes('"task_started"') ? asFields(parseLine(line).payload) : {};
    if (payload.type === "task_started") {
      return { planMode: payload.collaboration_mode_kind === "plan", window: asCount(payload.model_context_window) };
    }
    searched += line.length;
    if (searched > TURN_SEARCH_BYTES) break;
  }
  return undefined;
}

/** The exit code of the command with this call id, which Codex records as the command ends and tells no hook. */
export function readExitCode(path: string, id: string | undefined): number | undefined {
  if (!id) return undefined;
  let searched = 0;
  for (const line of linesBackward(path, transcriptSize(path) ?? 0)) {
    const item: Fields = line.includes(id) ? asFields(asFields(parseLine(line).payload).item) : {};
    if (item.id === id && typeof item.exit_code === "number") return item.exit_code;
    searched += line.length;
    if (searched > COMMAND_SEARCH_BYTES) break;
  }
  return undefined;
}
