import { definePlugin } from "@cuecard/core";
import { noteCreatedFiles } from "./destructive/created-files.ts";
import { judge } from "./guard.ts";
import { offerReminders } from "./reminders.ts";
import type { CommandRule, CommandRulesOptions } from "./rule.ts";

export type { CommandRule, CommandRulesOptions };

export default definePlugin<CommandRulesOptions>({
  name: "command-rules",
  apiVersion: 1,
  description: "Stops or explains shell commands by the programs that they run.",
  codes: {},
  options: async () => (await import("./options.ts")).schema,
  // Some hosts take text only after a call, so a reminder is offered then too.
  when: ({ rules }) => ({
    events: rules.some((rule) => rule.remind) ? ["before-tool", "after-tool"] : ["before-tool"],
  }),
  observe: noteCreatedFiles,
  guard: judge,
  blocks: offerReminders,
});
