import { type Block, type FullContext, hashText, oneLine } from "@cuecard/core";
import { findMatch } from "./match-command.ts";
import { listCommandLines } from "./programs.ts";
import type { CommandRulesOptions } from "./rule.ts";

/** The text of each `remind` rule that the event's command matches. The engine sends each once to a context. */
export function offerReminders({ event, options }: FullContext<CommandRulesOptions>): Block[] {
  const rules = options.rules.filter((rule) => rule.remind);
  if (rules.length === 0 || event.action?.command === undefined) return [];
  const lines = listCommandLines(event.action);
  return rules
    .filter((rule) => findMatch(rule, lines))
    .map(({ match, remind = "" }) => ({
      id: hashText(JSON.stringify([match, remind])),
      name: `When you run ${oneLine([match].flat().join(" or "), 80)}`,
      content: remind,
      lifetime: "once",
    }));
}
