import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { Conversation } from "../conversations/read-conversations.ts";
import { toEvents } from "../conversations/to-events.ts";
import { median, type Row } from "../measure.ts";
import { createRecapEngine, formatRate, holdsWords, meetsRate, send } from "./replay.ts";

const TOKEN_LIMIT = 1500;

/** For each thing that should come back: whether the recap has it, and whether the host's summary has. */
type Tally = { recap: boolean[]; summary: boolean[] };

interface Totals {
  prompts: Tally;
  earlierPrompts: Tally;
  files: Tally;
  blockTokens: number[];
  otherTokens: number;
}

/** Replays the conversations that were compacted, and compares each recap with the host's own summary. */
export async function measureCompactions(conversations: Conversation[]): Promise<Row[]> {
  const tally = (): Tally => ({ recap: [], summary: [] });
  const totals: Totals = { prompts: tally(), earlierPrompts: tally(), files: tally(), blockTokens: [], otherTokens: 0 };
  for (const conversation of conversations) await replay(conversation, totals);

  const compare = (work: string, { recap, summary }: Tally, percent: number): Row => ({
    work,
    figure: `${formatRate(recap)}; the host's summary ${formatRate(summary)}`,
    target: `${percent}%`,
    met: meetsRate(recap, percent),
  });
  const most = Math.max(...totals.blockTokens);
  return [
    compare("prompts of 25 to 600 characters, word for word", totals.prompts, 95),
    compare("those from before an earlier compaction", totals.earlierPrompts, 90),
    compare("files changed with an editing tool", totals.files, 90),
    {
      work: `tokens of a recap, at ${totals.blockTokens.length} compactions`,
      figure: `median ${median(totals.blockTokens)}, most ${most}`,
      target: String(TOKEN_LIMIT),
      met: most <= TOKEN_LIMIT,
    },
    {
      work: "tokens at all other events",
      figure: String(totals.otherTokens),
      target: "0",
      met: totals.otherTokens === 0,
    },
  ];
}

async function replay(conversation: Conversation, totals: Totals): Promise<void> {
  const engine = createRecapEngine();
  const prompts: string[] = [];
  const files = new Set<string>();
  let earlierCount = 0;
  for (const step of conversation.steps) {
    let context = "";
    const events = toEvents(step, conversation, engine.root);
    for (const event of events) context += await send(engine, event);

    if (step.kind === "prompt" && step.text.length >= 25 && step.text.length <= 600) prompts.push(step.text);
    const written = step.kind === "tool" && !step.isError ? (events[0]?.action?.writes ?? []) : [];
    for (const path of written) files.add(path.replace(`${engine.root}/`, ""));
    if (step.kind !== "compaction") {
      totals.otherTokens += countTokens(context);
      continue;
    }
    const look = (tally: Tally, passages: string[]): void => {
      tally.recap.push(...passages.map((passage) => holdsWords(context, passage)));
      tally.summary.push(...passages.map((passage) => holdsWords(step.summary, passage)));
    };
    look(totals.prompts, prompts);
    look(totals.earlierPrompts, prompts.slice(0, earlierCount));
    look(totals.files, [...files]);
    totals.blockTokens.push(countTokens(context));
    earlierCount = prompts.length;
  }
}
