/** Recorded text as one item of a list. Several lines go between quotes that the text itself cannot close. */
export function quote(text: string): string {
  // The engine defuses blocks, but a handoff prompt and `recap show` do not pass through it.
  const safe = defuse(text);
  if (!safe.includes("\n") && !safe.startsWith('"""')) return safe;
  const longestRun = (safe.match(/"{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '"'.repeat(longestRun + 1);
  return `${fence}\n${safe}\n${fence}`;
}

/** Alters text that would read as one of cuecard's markers, or as a tag that hosts wrap context in. */
export function defuse(text: string): string {
  return text.replace(/\[(?=cuecard:)/gi, "[ ").replace(/<(?=\s*(?:\/\s*)?(?:system-reminder|hook_context)\b)/gi, "‹");
}
