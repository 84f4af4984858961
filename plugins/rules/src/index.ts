import { type Plugin, withContextDefaults } from "@cuecard/core";
import { codes } from "./codes.ts";
import type { Options, RulesOptions } from "./rule.ts";
import { ruleBlocks } from "./rule-blocks.ts";
import { noteStartDirectory } from "./start-directory.ts";

export type { RulesOptions };

const plugin = withContextDefaults<Options>({
  name: "rules",
  apiVersion: 1,
  description:
    "Brings a team's instruction files to every host once, and a scoped rule when a file that it covers is touched.",
  codes,
  options: async () => (await import("./options.ts")).schema,
  when: { events: ["prompt", "before-tool", "after-tool"] },
  observe: noteStartDirectory,
  blocks: ruleBlocks,
  check: async (context) => (await import("./check.ts")).checkRules(context),
});

export default plugin as Plugin<RulesOptions>;
