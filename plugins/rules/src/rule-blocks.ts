import type { Block, Diagnostic, FullContext } from "@cuecard/core";
import { findRules, type Search } from "./find-rules.ts";
import { ProjectFiles } from "./project-files.ts";
import { isStanding, listBases, mayCover, type Options } from "./rule.ts";
import { findTouches } from "./touches.ts";

/** The standing rules, and those that cover a file which this event touches, less what the context has already. */
export async function ruleBlocks(context: FullContext<Options>): Promise<Block[]> {
  const touches = findTouches(context);
  const paths = touches.map(({ path }) => path);
  const files = new ProjectFiles(context);
  const search: Search = { files, problems: [] };
  const rules = await findRules(search, context.options, listBases(paths));
  reportProblems(context, search.problems);

  if (!rules.some((rule) => isStanding(rule) || paths.some((path) => mayCover(rule, path)))) return [];
  return (await import("./due-blocks.ts")).makeDueBlocks(context, files, rules, touches);
}

/** The user hears of faults at the start, and of a file that is withheld whenever it is met. `doctor` has them all. */
function reportProblems(context: FullContext<Options>, problems: Diagnostic[]): void {
  for (const problem of problems) {
    if (context.event.kind === "start" || problem.code === "rule_outside_project") context.report(problem);
  }
}
