import type { CommandResult, Diagnostic, FullProjectContext } from "@cuecard/core";
import { survey } from "../build/survey.ts";
import type { ProjectMapOptions } from "../options.ts";
import { hasParsers, PARSER_FIX } from "../parse/parser-package.ts";
import { openAtlas } from "../store/atlas.ts";
import { readFailure } from "../store/update-queue.ts";
import { countOf, printable } from "../text.ts";
import { describe, summarize } from "./summary.ts";

const MAX_PATHS_LISTED = 20;

export async function mapStatus(
  context: FullProjectContext<ProjectMapOptions>,
): Promise<CommandResult & { status: Diagnostic[] }> {
  const { mode, location, exclude } = context.options;
  const atlas = openAtlas(context);
  if (!atlas?.head) {
    const message = atlas
      ? "The pairs in the tree have not been checked in this worktree."
      : "This project has no map yet.";
    const status: Diagnostic[] = [{ severity: "info", code: "map_missing", message, fix: "Run: cuecard map init" }];
    return { data: { initialized: false, mode, location }, text: "Nothing is mapped here.", status };
  }

  const { current, outdated, added, changed, removed, pairFiles } = await survey({
    layout: atlas.layout,
    exclude,
    env: context.env,
  });
  const summary = summarize(context, [...current, ...outdated], pairFiles);
  const lines = Object.entries({ added, changed, removed }).flatMap(([how, paths]) =>
    paths.map((path) => `  ${how}: ${printable(path)}`),
  );
  const causes = [
    ...(lines.length > 0 ? [`${countOf(lines.length, "file")} changed since it was made`] : []),
    ...(atlas.head.location === location ? [] : [`location is now ${location}`]),
  ];
  const message = `The project map is stale: ${causes.join(", and ")}.`;
  const stale = causes.length > 0;
  const failure = readFailure(atlas.layout);
  const more = lines.length > MAX_PATHS_LISTED ? [`  and ${lines.length - MAX_PATHS_LISTED} more`] : [];
  return {
    data: { ...summary, stale, added, changed, removed },
    text: [
      ...describe(summary),
      stale ? "It is stale." : "It is up to date.",
      ...lines.slice(0, MAX_PATHS_LISTED),
      ...more,
    ].join("\n"),
    status: [...(stale ? [describeStale(context, message)] : []), ...(failure ? [failure.diagnostic] : [])],
  };
}

function describeStale({ options }: FullProjectContext<ProjectMapOptions>, message: string): Diagnostic {
  if (!hasParsers()) return { severity: "warning", code: "map_stale", message, fix: PARSER_FIX };
  const when = options.mode === "off" ? "when it is next shown or searched" : "when an agent next works here";
  return { severity: "info", code: "map_stale", message: `${message} It is updated ${when}.` };
}

export async function checkMap(context: FullProjectContext<ProjectMapOptions>): Promise<Diagnostic[]> {
  return context.options.mode === "off" ? [] : (await mapStatus(context)).status;
}
