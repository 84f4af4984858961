import type { FullProjectContext } from "@cuecard/core";
import { directoriesAbove } from "../build/changes.ts";
import type { ProjectMapOptions } from "../options.ts";
import type { FileFacts, SkipReason } from "../parse/facts.ts";
import { readTreeHalf } from "../store/pair.ts";
import { countOf } from "../text.ts";

/** The map's state, as `--json` gives it. */
export interface Summary {
  initialized: boolean;
  mode: ProjectMapOptions["mode"];
  location: ProjectMapOptions["location"];
  files: number;
  directories: number;
  definitions: number;
  filesWithSyntaxErrors: number;
  skipped: Partial<Record<SkipReason, number>>;
  /** The halves in the tree that cuecard did not write. */
  foreign: string[];
}

export function summarize(
  { root, options }: FullProjectContext<ProjectMapOptions>,
  files: FileFacts[],
  pairFiles: string[],
): Summary {
  const mapped = files.filter(({ skipped }) => !skipped);
  const skipped: Summary["skipped"] = {};
  for (const reason of files.flatMap((facts) => facts.skipped ?? []).sort())
    skipped[reason] = (skipped[reason] ?? 0) + 1;
  return {
    initialized: true,
    mode: options.mode,
    location: options.location,
    files: mapped.length,
    directories: directoriesAbove(mapped.map(({ path }) => path)).size,
    definitions: mapped.reduce((sum, facts) => sum + (facts.definitions?.length ?? 0), 0),
    filesWithSyntaxErrors: mapped.filter((facts) => facts.hasSyntaxErrors).length,
    skipped,
    foreign: pairFiles.filter((path) => readTreeHalf(`${root}/${path}`)?.isForeign),
  };
}

export function describe(summary: Summary): string[] {
  const { files, directories, definitions, filesWithSyntaxErrors, foreign } = summary;
  const skipped = Object.entries(summary.skipped).map(([reason, count]) => `${count} ${reason}`);
  return [
    `The map has ${countOf(files, "file")} in ${countOf(directories, "directory")}, with ${countOf(definitions, "definition")}.`,
    ...(skipped.length > 0 ? [`Skipped: ${skipped.join(", ")}.`] : []),
    ...(filesWithSyntaxErrors > 0 ? [`Mapped as far as they parse: ${countOf(filesWithSyntaxErrors, "file")}.`] : []),
    ...(foreign.length > 0 ? [`Written by others and used as they are: ${countOf(foreign.length, "pair file")}.`] : []),
  ];
}
