import { type Conversation, readConversations } from "../conversations/read-conversations.ts";
import type { Row, Suite } from "../measure.ts";
import { measureCompactions } from "../recap/compactions.ts";
import { HELD_OUT, TUNING } from "../recap/constraints.ts";
import { AT_THE_END, IN_THE_MIDDLE, tryConstraints } from "../recap/crowded.ts";
import { measureHookTimes } from "../recap/hook-times.ts";
import { formatRate, meetsRate } from "../recap/replay.ts";

const CONSTRAINT_PERCENT = 85;

/** `--conversations PATH` takes a clone of entireio/cli. */
const suite: Suite = async ({ conversations: repository }) => {
  if (!repository) return [{ work: "the recap on real conversations", figure: "not run: give --conversations PATH" }];
  const compacted: Conversation[] = [];
  const prompts: string[] = [];
  for (const conversation of readConversations(repository)) {
    if (conversation.steps.some(({ kind }) => kind === "compaction")) compacted.push(conversation);
    for (const step of conversation.steps) if (step.kind === "prompt") prompts.push(step.text);
  }
  // Each part of the constraints has its own half of the prompts.
  const half = prompts.length >> 1;
  return [
    ...(await measureCompactions(compacted)),
    ...(await measureConstraints("tuning", TUNING, prompts.slice(0, half))),
    ...(await measureConstraints("held-out", HELD_OUT, prompts.slice(half))),
    ...(await measureHookTimes(prompts)),
  ];
};

async function measureConstraints(part: string, constraints: string[], prompts: string[]): Promise<Row[]> {
  const atTheEnd = await tryConstraints(constraints, AT_THE_END, prompts);
  const inTheMiddle = await tryConstraints(constraints, IN_THE_MIDDLE, prompts);
  return [
    {
      work: `${constraints.length} ${part} constraints, at the end of one of 60 prompts`,
      figure: formatRate(atTheEnd),
      target: `${CONSTRAINT_PERCENT}%`,
      met: meetsRate(atTheEnd, CONSTRAINT_PERCENT),
    },
    { work: "the same, in the middle of the prompt", figure: formatRate(inTheMiddle) },
  ];
}

export default suite;
