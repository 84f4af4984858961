import { definePlugin } from "@cuecard/core";
import { protectedPathsBlocks } from "./block.ts";
import { checkPatterns } from "./check.ts";
import { codes } from "./codes.ts";
import { type ProtectedPathsOptions, patternsOf } from "./patterns.ts";

export type { ProtectedPathsOptions };

export default definePlugin<ProtectedPathsOptions>({
  name: "protected-paths",
  apiVersion: 1,
  description: "Stops an agent at writes to the paths you protect, by tool or by shell.",
  codes,
  options: async () => (await import("./options.ts")).schema,
  when: { events: ["before-tool"] },

  async guard(action, context) {
    if (action.writes.length === 0 && !action.mentions?.length) return undefined;
    return (await import("./guard.ts")).judge(action, context);
  },

  blocks(context) {
    // A pattern that silently protects nothing should not wait for `doctor`.
    if (context.event.kind === "start") {
      for (const diagnostic of checkPatterns(context.options, context.root)) context.report(diagnostic);
    }
    return protectedPathsBlocks(patternsOf(context.options));
  },

  check: (context) => checkPatterns(context.options, context.root),
});
