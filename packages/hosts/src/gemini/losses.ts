import type { HostEvent } from "../shared/event-readers.ts";
import { parseLine } from "../shared/fields.ts";
import { LatestPrompts, MOST_PROMPTS } from "../shared/latest-prompts.ts";
import { readRange } from "../shared/transcript-file.ts";
import { parsePrompt, readChanges, readRewindTargets, rewindTo } from "./transcript.ts";

/** Where a prompt's record lies in the transcript. */
type Range = [start: number, end: number];

/** The live prompts by id, in order. A message that is only there to be named by a rewind has no range. */
type History = Map<string, Range | undefined>;

interface Loss {
  cause: "compaction" | "rewind";
  kept: Range[];
}

/** Messages of the user's side that are no prompts: the results of calls, and the listing that opens a session. */
const NOT_A_PROMPT = ['"functionResponse":', '"text":"<session_context>'];
const SUMMARY_TAG = "<state_snapshot>";

/**
 * The events for the compressions and rewinds that are recorded after `offset`, since no hook tells of them.
 * Of several of one kind in a row, only the last counts.
 */
export function readLosses(path: string, offset: number, size: number): HostEvent[] {
  const rewindTargets = readRewindTargets(path, size);
  const history: History = new Map();
  let losses: Loss[] = [];
  const addLoss = (cause: Loss["cause"]): void => {
    const earlier = losses.filter((loss) => loss.cause !== cause);
    losses = [...earlier, { cause, kept: listRanges(history) }];
  };

  for (const change of readChanges(path, 0, size)) {
    if (change.kind === "message") {
      const { id, isUser, line, end } = change;
      if (isUser && !NOT_A_PROMPT.some((sign) => line.includes(sign))) history.set(id, [end - line.length - 1, end]);
      else if (rewindTargets.has(id)) history.set(id, undefined);
    } else if (change.kind === "rewind") {
      rewindTo(history, change.id);
      if (change.end > offset) addLoss("rewind");
    } else if (change.kind === "patch" && change.removed.length > 0) {
      const oldest = findOldestPrompt(history);
      for (const id of change.removed) history.delete(id);
      // A resume also takes out messages, such as the notices that were only for the screen.
      const isCompression = oldest === undefined || !history.has(oldest);
      if (isCompression && change.end > offset) addLoss("compaction");
    }
  }

  // The prompt that a compression came before is written after it, and is in the context as well.
  const last = losses.at(-1);
  if (last) last.kept = listRanges(history);
  return losses.map(({ cause, kept }) => ({ kind: "compacted", cause, keptPrompts: readPrompts(path, kept) }));
}

function findOldestPrompt(history: History): string | undefined {
  for (const [id, range] of history) if (range) return id;
  return undefined;
}

function listRanges(history: History): Range[] {
  return [...history.values()].filter((range) => range !== undefined).slice(-MOST_PROMPTS);
}

function readPrompts(path: string, ranges: Range[]): string[] {
  const prompts = new LatestPrompts();
  for (const [start, end] of ranges.toReversed()) {
    if (prompts.isFull) break;
    const prompt = parsePrompt(parseLine(readRange(path, start, end)));
    const isSummary = start === ranges[0]?.[0] && prompt.includes(SUMMARY_TAG);
    if (!isSummary) prompts.addOlder(prompt);
  }
  return prompts.list();
}
