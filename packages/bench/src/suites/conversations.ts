import { setUpCheckout } from "../conversations/checkout.ts";
import { openEngine } from "../conversations/open-engine.ts";
import { readConversations } from "../conversations/read-conversations.ts";
import { type Replayed, replay, sum } from "../conversations/replay.ts";
import type { Row, Suite } from "../measure.ts";

/** A shorter conversation is sent little more than the start, which would flatter the figures. */
const LEAST_CALLS = 10;
const LEAST_NAMED_PERCENT = 55;

/** `--conversations PATH` takes a clone of entireio/cli, or of another project that keeps its transcripts that way. */
const suite: Suite = async ({ conversations: repository }) => {
  if (!repository) return [{ work: "real conversations", figure: "not run: give --conversations PATH" }];
  const { root, home } = setUpCheckout(repository);
  const engine = openEngine(root, home);
  const all: Replayed[] = [];
  for (const conversation of readConversations(repository)) all.push(await replay(engine, conversation));

  const long = all.filter(({ calls }) => calls >= LEAST_CALLS);
  const totals = long.map(({ tokens }) => tokens);
  const mapShare = (100 * sum(long.map(({ mapTokens }) => mapTokens))) / sum(totals);
  // The hits were tuned on every other conversation, in the order of their ids.
  const tuning = all.filter((_, place) => place % 2 === 0);
  const heldOut = all.filter((_, place) => place % 2 === 1);
  return [
    limitTokens(
      `median of ${long.length} conversations of ${LEAST_CALLS} calls or more`,
      findQuantile(totals, 0.5),
      2000,
    ),
    limitTokens("their ninth decile", findQuantile(totals, 0.9), 3500),
    { work: "the map's share of their tokens", figure: `${mapShare.toFixed(0)}%` },
    limitTokens("the most at a start", Math.max(...all.map(({ startTokens }) => startTokens)), 1000),
    limitTokens("the most from the map at a prompt", Math.max(...all.map(({ mostAtPrompt }) => mostAtPrompt)), 400),
    rateFirstPrompts("all", all),
    rateFirstPrompts("the tuning half", tuning),
    rateFirstPrompts("the held-out half", heldOut),
  ];
};

function limitTokens(work: string, tokens: number, most: number): Row {
  return { work, figure: `${tokens} tokens`, target: `at most ${most}`, met: tokens <= most };
}

function findQuantile(values: number[], share: number): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length * share)] ?? Number.NaN;
}

function rateFirstPrompts(part: string, conversations: Replayed[]): Row {
  const prompts = conversations.flatMap(({ firstPrompt }) => firstPrompt ?? []);
  const answered = prompts.filter(({ hasHits }) => hasHits).length;
  const right = prompts.filter(({ namesEditedFile }) => namesEditedFile).length;
  const percent = (100 * right) / prompts.length;
  return {
    work: `first prompts whose hits name a file that is then edited: ${part}`,
    figure: `${right} of ${prompts.length} (${percent.toFixed(1)}%); ${answered} had hits`,
    target: `${LEAST_NAMED_PERCENT}% or more`,
    met: percent >= LEAST_NAMED_PERCENT,
  };
}

export default suite;
