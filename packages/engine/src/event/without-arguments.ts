import type { Action } from "@cuecard/core";

const SHORTEST_SECRET = 8;

/** A text fit for the log: a shell command and its words may be secrets, so all but the paths it writes are cut. */
export function withoutArguments(text: string, action: Action | undefined): string {
  if (!action?.command) return text;
  const paths = new Set([...action.reads, ...action.writes]);
  const words = action.command.split(/[\s"'=;|&<>()]+/);
  const secrets = new Set(words.filter((word) => word.length >= SHORTEST_SECRET && !paths.has(word)));
  let safe = text.replaceAll(action.command, "…");
  for (const secret of secrets) safe = safe.replaceAll(secret, "…");
  return safe;
}
