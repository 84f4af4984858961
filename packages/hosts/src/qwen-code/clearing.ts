import type { Message } from "./transcript.ts";

/** When Qwen Code clears old tool results. No hook and no record tells that it has, so cuecard follows its rules. */
export interface ClearingRules {
  idleMs: number;
  mostCharacters: number;
  /** How many of the latest results always stay. */
  keptResults: number;
}

const CLEARED_TOOLS = [
  "read_file",
  "write_file",
  "edit",
  "run_shell_command",
  "grep_search",
  "glob",
  "web_fetch",
  "web_search",
  "read_mcp_resource",
  "skill",
];

export function parseClearingRules(getSetting: (key: string) => unknown): ClearingRules {
  const getNumber = (name: string, usual: number): number => {
    const value = getSetting(`context.clearContextOnIdle.${name}`);
    if (typeof value !== "number") return usual;
    return value < 0 ? Number.POSITIVE_INFINITY : value;
  };
  return {
    idleMs: getNumber("toolResultsThresholdMinutes", 60) * 60_000,
    mostCharacters: getNumber("toolResultsTotalCharsThreshold", 500_000),
    keptResults: Math.max(1, getNumber("toolResultsNumToKeep", 5)),
  };
}

/** Of a context's messages, oldest first, those that are left when a prompt is sent at the time `now`. */
export function removeClearedResults(messages: Message[], rules: ClearingRules, now: number): Message[] {
  const cleared = new Set<Message>();
  const results: Message[] = [];
  let characters = 0;
  let answeredAt = Number.POSITIVE_INFINITY;

  const clearDownTo = (most: number, kept: number): void => {
    while (characters > most && results.length > kept) {
      const [oldest] = results.splice(0, 1) as [Message];
      cleared.add(oldest);
      characters -= oldest.result?.characters ?? 0;
    }
  };
  const clearBeforePrompt = (time: number): void => {
    if (time - answeredAt >= rules.idleMs) clearDownTo(0, rules.keptResults);
    else if (characters > rules.mostCharacters) clearDownTo(rules.mostCharacters / 2, rules.keptResults);
  };

  for (const message of messages) {
    const { result, time } = message;
    if (message.isAnswer) answeredAt = time;
    if (message.prompt !== undefined) clearBeforePrompt(time);
    if (!result?.characters || !CLEARED_TOOLS.includes(result.tool)) continue;
    results.push(message);
    characters += result.characters;
    // The result that is about to be sent stays, besides the kept ones.
    if (characters > rules.mostCharacters) clearDownTo(rules.mostCharacters / 2, rules.keptResults + 1);
  }
  clearBeforePrompt(now);
  return messages.filter((message) => !cleared.has(message));
}
