import { identifiersIn, type Term, termsOfIdentifier } from "./terms.ts";

const MAX_COUNT = 255;

/** A text's length in terms, then its distinct terms in order, each with its count in the low byte. */
export type Bag = Uint32Array;

export function bagOf(text: string): Bag {
  const counts = new Map<Term, number>();
  let length = 0;
  for (const identifier of identifiersIn(text)) {
    for (const term of termsOfIdentifier(identifier)) {
      counts.set(term, (counts.get(term) ?? 0) + 1);
      length++;
    }
  }
  const bag = new Uint32Array(counts.size + 1);
  let position = 0;
  bag[0] = length;
  for (const [term, count] of counts) bag[++position] = term * 256 + Math.min(count, MAX_COUNT);
  bag.subarray(1).sort();
  return bag;
}

export function countIn(bag: Bag, term: Term): number {
  let low = 1;
  let high = bag.length - 1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    const entry = bag[middle] ?? 0;
    if (entry >>> 8 === term) return entry & MAX_COUNT;
    if (entry >>> 8 < term) low = middle + 1;
    else high = middle - 1;
  }
  return 0;
}

/** How telling a term is among `bags`: its inverse document frequency, or 0 where none has it. */
export function rarityOf(bags: Bag[], term: Term): number {
  const holders = bags.reduce((sum, bag) => sum + (countIn(bag, term) > 0 ? 1 : 0), 0);
  return holders === 0 ? 0 : Math.log(1 + (bags.length - holders + 0.5) / (holders + 0.5));
}

/** Each bag's BM25 score, for terms that are given with their weights. */
export function bm25(bags: Bag[], weights: Map<Term, number>, saturation: number, lengthEffect: number): number[] {
  const filled = bags.filter((bag) => bag.length > 1);
  const average = filled.reduce((sum, bag) => sum + (bag[0] ?? 0), 0) / filled.length || 1;
  const terms = [...weights];
  return bags.map((bag) => {
    const damping = saturation * (1 - lengthEffect + (lengthEffect * (bag[0] ?? 0)) / average);
    return terms.reduce((score, [term, weight]) => {
      const count = countIn(bag, term);
      return score + (weight * count) / (count + damping);
    }, 0);
  });
}
