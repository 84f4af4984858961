export type Counts = Map<string, number>;

export function count(items: string[]): Counts {
  const counts: Counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** The same for texts that differ only in their numbers. */
export function findShape(text: string): string {
  return text.slice(0, 200).replace(/\d+/g, "0");
}
