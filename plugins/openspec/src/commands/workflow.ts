import { join } from "node:path";
import { shellQuote } from "@cuecard/core";
import type { ArtifactState, ChangeGraph } from "../artifacts/graph.ts";
import { DEFAULT_SCHEMA } from "../artifacts/load-schema.ts";
import { COMMAND } from "../messages.ts";
import type { Project } from "../project/project.ts";
import type { Root } from "../project/root.ts";

export function planningHome({ root, changesDirectory }: Project): object {
  return { kind: "repo", root, changesDir: changesDirectory, defaultSchema: DEFAULT_SCHEMA };
}

export function outputPaths(
  { directory }: ChangeGraph,
  { generates, outputs }: ArtifactState,
): { outputPath: string; resolvedOutputPath: string; existingOutputPaths: string[] } {
  return {
    outputPath: generates,
    resolvedOutputPath: join(directory, generates),
    existingOutputPaths: outputs.map((path) => join(directory, path)),
  };
}

/** A command to run in the same root, in backticks. */
export function commandIn({ store_id }: Root, words: string[]): string {
  const store = store_id ? ["--store", store_id] : [];
  return `\`${COMMAND} ${[...words, ...store].map(shellQuote).join(" ")}\``;
}

export function instructionsCommand(subject: string, change: string, root: Root): string {
  return commandIn(root, ["instructions", subject, "--change", change]);
}

/** A list for an optional key, which is left out when it would be empty. */
export function unlessEmpty<T>(items: T[] | undefined): T[] | undefined {
  return items?.length ? items : undefined;
}
