import { resolve } from "node:path";
import {
  type CommandResult,
  type Diagnostic,
  DiagnosticError,
  diagnosticOf,
  nearestName,
  shellQuote,
} from "@cuecard/core";
import { inspect } from "../disk.ts";
import { changesSince } from "../inject/freshness.ts";
import { staleNote } from "../inject/wording.ts";
import { below, childOf, fromRoot, isOutsideRoot, parentOf } from "../paths.ts";
import { type Atlas, isMapped, nearestMapped, openAtlas, pairOf } from "../store/atlas.ts";
import { PAIR_NAMES } from "../store/layout.ts";
import { type MapCommandContext, refresh } from "./build.ts";

export async function showPair(context: MapCommandContext, given: string | undefined): Promise<CommandResult> {
  const status = await refreshIfPossible(context);
  const atlas = openAtlas(context);
  if (!atlas) return { status: status.map((diagnostic) => ({ ...diagnostic, severity: "error" })) };
  const directory = given === undefined ? "." : directoryAt(context, atlas, given);
  if (status.length === 0 && pairOf(atlas, directory).length < PAIR_NAMES.length) await refresh(context, true);
  const halves = pairOf(atlas, directory);
  const [index = "", detail = ""] = PAIR_NAMES.map((name) => halves.find(({ file }) => file.endsWith(name))?.text);
  const record = status.length > 0 ? atlas.recordOf(directory) : undefined;
  const changes = record ? await changesSince(context, directory, record) : [];
  const text = [...(changes.length > 0 ? [staleNote(changes)] : []), index, detail].join("\n\n");
  return { data: { directory, index, detail }, text, status };
}

/** Where the map cannot be written, or nothing can be parsed, the one that exists is still worth showing. */
async function refreshIfPossible(context: MapCommandContext): Promise<Diagnostic[]> {
  try {
    await refresh(context);
    return [];
  } catch (error) {
    const diagnostic = diagnosticOf(error, "");
    if (diagnostic.code !== "map_parser_missing" && diagnostic.code !== "map_unwritable") throw error;
    return [{ ...diagnostic, severity: "warning" }];
  }
}

/** A path from where the user stands, or else from the root, as the pairs spell it. A file stands for its directory. */
function directoryAt({ root, cwd }: MapCommandContext, atlas: Atlas, given: string): string {
  const paths = [cwd, root].map((base) => fromRoot(root, resolve(base, given.replaceAll("\\", "/"))));
  const inside = paths.filter((path) => !isOutsideRoot(path));
  const directories = inside.map((path) => (inspect(`${root}/${path}`)?.isFile() ? parentOf(path) : path));
  const found = directories.find((directory) => isMapped(atlas, directory));
  if (found) return found;

  const [wanted = "."] = directories;
  const above = nearestMapped(atlas, wanted) ?? ".";
  const meant = inside.length > 0 && nearestName(below(above, wanted), atlas.recordOf(above)?.subdirectories ?? []);
  throw new DiagnosticError({
    code: "map_directory_unknown",
    message: `${given} is not in the map: it does not exist, lies outside the project, or holds only ignored and skipped files.`,
    target: given,
    fix: meant
      ? `Did you mean ${childOf(above, meant)}?`
      : `See what is there with: cuecard map show ${shellQuote(above)}`,
  });
}
