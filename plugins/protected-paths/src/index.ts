import { type Action, withContextDefaults } from "@cuecard/core";
import { readAddedPaths } from "./added-paths.ts";
import { renderAddedPaths, renderPatterns } from "./block.ts";
import { checkPatterns } from "./check.ts";
import { codes } from "./codes.ts";
import { listPatterns, listSecretGlobs, type PatternOptions, type ProtectedPathsOptions } from "./patterns.ts";

export type { PatternOptions, ProtectedPathsOptions };

export default withContextDefaults<ProtectedPathsOptions>({
  name: "protected-paths",
  apiVersion: 1,
  description: "Stops an agent at writes to the paths you protect and at reads of your secrets, by tool or by shell.",
  codes,
  options: async () => (await import("./options.ts")).schema,
  when: (options) => ({ events: ["before-tool"], secrets: listSecretGlobs(options) }),

  async guard(action, context) {
    if (!mayTouchProtected(action, context.options)) return undefined;
    return (await import("./guard.ts")).judge(action, context);
  },

  blocks(context) {
    const { options, root, state } = context;
    // A pattern that silently protects nothing should not wait for `doctor`.
    if (context.event.kind === "start") {
      for (const diagnostic of checkPatterns(options, root)) context.report(diagnostic);
    }
    return [...renderPatterns(listPatterns(options, root)), ...renderAddedPaths(readAddedPaths(state.worktree))];
  },

  check: (context) => checkPatterns(context.options, context.root),

  reportStatus({ state }) {
    const added = readAddedPaths(state.worktree).map(({ path, reason }) => ({ path, reason }));
    const lines = added.length > 0 ? [`Protected: ${added.map(({ path }) => path).join(", ")}`] : [];
    return { lines, data: { protected: added } };
  },

  commands: async () => (await import("./commands.ts")).commands,
});

/** A quick look that spares most calls the guard's code. */
function mayTouchProtected(action: Action, { paths }: ProtectedPathsOptions): boolean {
  if (action.effect !== "none" || action.writes.length > 0 || action.mentions?.length) return true;
  const looksAtFiles = action.reads.length > 0 || action.searches.length > 0 || action.shows !== undefined;
  return looksAtFiles && paths.some((entry) => typeof entry !== "string" && entry.read !== undefined);
}
