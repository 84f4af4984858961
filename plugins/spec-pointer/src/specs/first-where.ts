/** The first position below `end` that passes, or `end`, by binary search: all after it must pass too. */
export function firstWhere(end: number, passes: (position: number) => boolean): number {
  let [low, high] = [0, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
