import { joinExcerpt } from "./excerpt.ts";
import { RULE_SCORE, scoreSentences } from "./score-sentences.ts";
import { type Sentence, splitSentences } from "./split-sentences.ts";

/** A prompt, or the user's answer to a question of the agent. */
export interface Statement {
  text: string;
  question?: string;
}

export interface Limits {
  /** In the unit of `measure`. */
  room: number;
  measure(text: string): number;
  /** An excerpt as it will be printed. */
  render(excerpt: string, statement: Statement): string;
}

interface Item {
  statement: Statement;
  sentences: Sentence[];
  chosen: Set<Sentence>;
  cost: number;
}

/** In characters. A prompt up to this long is worth keeping whole. */
const SHORT_PROMPT = 600;
/** The most of the room that the first request, and the latest, may take: whole if short, and else its opening. */
const WHOLE_SHARE = 0.3;
const OPENING_SHARE = 0.1;
/** An answer is a decision, so it ranks with the rules. */
const ANSWER_BONUS = 3;
const RECENCY_BONUS = 0.5;

/** For each statement, as much of it as earns a place: all of it, some sentences, or "". */
export function selectExcerpts(statements: Statement[], limits: Limits): string[] {
  const items = statements.map(
    (statement): Item => ({ statement, sentences: splitSentences(statement.text), chosen: new Set(), cost: 0 }),
  );
  const selection = new Selection(limits);
  const prompts = items.filter(({ statement, sentences }) => statement.question === undefined && sentences.length > 0);
  const ranked = rankSentences(items);

  for (const item of new Set([prompts[0], prompts.at(-1)])) if (item) takeOpening(selection, item, limits.room);
  for (const { item, sentence, score } of ranked) if (score >= RULE_SCORE) selection.take(item, [sentence]);
  takeShortPrompts(selection, items);
  for (const { item, sentence } of ranked) selection.take(item, [sentence]);
  for (const item of items.toReversed()) selection.take(item, item.sentences);
  return items.map(({ statement, sentences, chosen }) => joinExcerpt(statement.text, sentences, chosen));
}

function isShort({ statement }: Item): boolean {
  return statement.text.length <= SHORT_PROMPT;
}

/** Every sentence that is neither pasted nor repeated later, the likeliest rule first. */
function rankSentences(items: Item[]): { item: Item; sentence: Sentence; score: number }[] {
  const scores = scoreSentences(items.map(({ sentences }) => sentences));
  const candidates = items.flatMap((item, itemIndex) => {
    const bonus =
      (item.statement.question === undefined ? 0 : ANSWER_BONUS) + (RECENCY_BONUS * itemIndex) / items.length;
    return item.sentences.map((sentence, index) => ({
      item,
      sentence,
      score: (scores[itemIndex]?.[index] ?? 0) + bonus,
    }));
  });
  return candidates.filter(({ score }) => Number.isFinite(score)).sort((one, other) => other.score - one.score);
}

/** Whole prompts read best. But where under half would fit, the likeliest sentences of all prompts are worth more. */
function takeShortPrompts(selection: Selection, items: Item[]): void {
  const priced = items.filter(isShort).map((item) => ({ item, price: selection.findPrice(item, item.sentences) }));
  const total = priced.reduce((sum, { price }) => sum + price, 0);
  if (total > 2 * selection.left) return;
  // The cheapest go first, so that one long prompt gives way to several short ones.
  for (const { item } of priced.sort((one, other) => one.price - other.price)) selection.take(item, item.sentences);
}

function takeOpening(selection: Selection, item: Item, room: number): void {
  if (isShort(item) && selection.take(item, item.sentences, room * WHOLE_SHARE)) return;
  const prose = item.sentences.filter(({ isPasted }) => !isPasted);
  const [first, ...rest] = prose.length > 0 ? prose : item.sentences;
  if (first) selection.take(item, [first], room * WHOLE_SHARE);
  for (const sentence of rest) {
    if (!selection.take(item, [sentence], room * OPENING_SHARE)) return;
  }
}

/** Keeps count of the room while sentences are chosen. */
class Selection {
  left: number;
  readonly #limits: Limits;

  constructor(limits: Limits) {
    this.#limits = limits;
    this.left = limits.room;
  }

  /** What adding the sentences would cost. */
  findPrice(item: Item, added: Sentence[]): number {
    const excerpt = joinExcerpt(item.statement.text, item.sentences, new Set([...item.chosen, ...added]));
    return excerpt === "" ? 0 : this.#limits.measure(this.#limits.render(excerpt, item.statement)) - item.cost;
  }

  /** Adds the sentences if they fit, and if their item then costs no more than `most`. */
  take(item: Item, sentences: Sentence[], most = Number.POSITIVE_INFINITY): boolean {
    const added = sentences.filter((sentence) => !item.chosen.has(sentence));
    if (added.length === 0) return true;
    // Measuring the new text alone is quick, and rules out most candidates once the room is nearly full.
    if (this.#limits.measure(added.map(({ text }) => text).join(" ")) > this.left + 10) return false;
    const price = this.findPrice(item, added);
    if (price > this.left || item.cost + price > most) return false;
    for (const sentence of added) item.chosen.add(sentence);
    item.cost += price;
    this.left -= price;
    return true;
  }
}
