import { findOpenFailures } from "../checks/open-failures.ts";
import { condense } from "../selection/condense.ts";
import { selectExcerpts } from "../selection/select-excerpts.ts";
import { mergeFiles, type Turn } from "./turn.ts";

/** The latest turns stay as they are, so that a rewind among them is exact. */
const RECENT_TURNS = 20;
const MOST_FILES = 500;
const MOST_FAILURES = 20;
const MOST_ANSWERS = 100;
/** In characters. */
const LONGEST_PROMPT = 4000;

/** Makes a record of no more than about `characters`, losing what matters least. */
export function shrinkTurns(turns: Turn[], characters: number): Turn[] {
  const merged = [RECENT_TURNS, 1].reduce(
    (list, recent) => (measureWork(list) > characters / 3 ? mergeOldWork(list, recent) : list),
    turns,
  );
  const statements = merged.map(({ prompt = "" }) => ({
    text: prompt.length > LONGEST_PROMPT ? condense(prompt, LONGEST_PROMPT) : prompt,
  }));
  const excerpts = selectExcerpts(statements, {
    room: (characters * 2) / 3,
    measure: (text) => text.length,
    // The padding stands for the turn's other fields.
    render: (text) => JSON.stringify(text).padEnd(text.length + 50),
  });
  return merged.flatMap(({ prompt: _prompt, ...turn }, index) => {
    const prompt = excerpts[index];
    if (prompt) return [{ ...turn, prompt }];
    const { number: _number, promptHash: _hash, ...content } = turn;
    const isRecent = index >= merged.length - RECENT_TURNS;
    return isRecent || Object.keys(content).length > 0 ? [turn] : [];
  });
}

function measureWork(turns: Turn[]): number {
  return JSON.stringify(turns.map(({ prompt: _prompt, ...rest }) => rest)).length;
}

/** Moves the old turns' work into the last of them. A rewind into those turns then loses work, but revives none. */
function mergeOldWork(turns: Turn[], recent: number): Turn[] {
  const old = turns.slice(0, -recent);
  const last = old.at(-1);
  if (!last) return turns;
  const lastCompaction = old.findLast(({ compaction }) => compaction);
  const lastPlan = old.findLast(({ plan }) => plan);
  const lastTodos = old.findLast(({ todos }) => todos);
  const answered = new Set(old.flatMap(({ answers = [] }) => answers).slice(-MOST_ANSWERS));
  const stripped = old.slice(0, -1).map((turn): Turn => {
    const answers = turn.answers?.filter((answer) => answered.has(answer));
    return {
      number: turn.number,
      ...(turn.promptHash && { promptHash: turn.promptHash }),
      ...(turn.prompt && { prompt: turn.prompt }),
      ...(turn.handedOver && { handedOver: turn.handedOver }),
      ...(turn.notes && { notes: turn.notes }),
      ...(answers?.length && { answers }),
      ...(turn === lastCompaction && turn.compaction && { compaction: turn.compaction }),
      ...(turn === lastPlan && turn.plan && { plan: turn.plan }),
      ...(turn === lastTodos && turn.todos && { todos: turn.todos }),
    };
  });
  const files = mergeFiles(old.flatMap((turn) => turn.files ?? [])).slice(-MOST_FILES);
  const outcomes = findOpenFailures(old.flatMap((turn) => turn.outcomes ?? [])).slice(-MOST_FAILURES);
  return [...stripped, { ...last, files, outcomes }, ...turns.slice(-recent)];
}
