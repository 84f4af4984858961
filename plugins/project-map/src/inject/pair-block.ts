import { type Block, hashText } from "@cuecard/core";
import { nameOf, parentOf } from "../paths.ts";
import { type Atlas, pairOf } from "../store/atlas.ts";
import type { Half } from "../store/pair.ts";
import { revisionOf } from "./own-edits.ts";
import { blockIdOf, type ContextState, type MapContext } from "./state.ts";
import { CHECKOUT_NOTE, FOREIGN_NOTE, moreText, staleFix, staleNote, UNCHECKED_NOTE } from "./wording.ts";

export interface PairBlock extends Block {
  revision: string;
}

/** A directory's pair as a block, unless there is none to offer. `isNews` is false if the context holds it as it is. */
export async function pairBlock(
  context: MapContext,
  atlas: Atlas,
  directory: string,
): Promise<{ block: PairBlock; isNews: boolean } | undefined> {
  const id = blockIdOf(directory);
  const state = context.state.context.get<ContextState>() ?? {};
  const own = ownRevision(atlas, directory, state);
  // The usual event: nothing new, and no need to read the pair.
  if (directory !== "." && own && state.offered?.[id] === own && context.holds(id)) return undefined;
  const halves = pairOf(atlas, directory);
  const file = halves.at(-1)?.file;
  if (!file) return undefined;
  const revisions = new Set(halves.map(({ text, isForeign }) => (own && !isForeign ? own : hashText(text))));
  const revision = [...revisions].join(" ");
  const isNews = !context.holds(id) || state.offered?.[id] !== revision;

  const lines = [
    ...(isNews ? await cautions(context, atlas, directory, halves) : []),
    ...halves.map(({ text }) => text),
  ];
  const brief = `Too long to include. Read ${halves.map((half) => half.file).join(" and ")}`;
  const pair = { id, revision, file, brief };
  const block: PairBlock =
    directory === "."
      ? { ...pair, name: "Project map", content: [...lines, moreText(context, file)].join("\n"), priority: "pinned" }
      : { ...pair, name: `Map of ${directory}/`, content: lines.join("\n"), lifetime: "once" };
  return { block, isNews };
}

/** The revision of cuecard's own pair, leaving aside what the agent itself changed. */
function ownRevision(atlas: Atlas, directory: string, state: ContextState): string | undefined {
  const edits = state.edited?.[blockIdOf(directory)];
  if (directory === "." && !edits) return atlas.head?.root.revision;
  const record = atlas.recordOf(directory);
  return record && revisionOf(record, edits);
}

/** What keeps a pair from being taken as current. The user hears of it too, unless it is the agent's own doing. */
async function cautions(context: MapContext, atlas: Atlas, directory: string, halves: Half[]): Promise<string[]> {
  const foreign = halves.some(({ isForeign }) => isForeign) ? [FOREIGN_NOTE] : [];
  if (halves.every(({ isForeign }) => isForeign)) return foreign;
  const record = atlas.recordOf(directory);
  if (!atlas.head || !record) return reportStale(context, [UNCHECKED_NOTE, ...foreign]);

  const changes = await (await import("./freshness.ts")).changesSince(context, directory, record);
  const notes = changes.length > 0 ? [staleNote(changes)] : [];
  if (directory === "." && notes.length === 0) {
    const { hasCheckedOutSince } = await import("../store/reflog.ts");
    if (hasCheckedOutSince(context.root, atlas.head.reflogBytes))
      return reportStale(context, [CHECKOUT_NOTE, ...foreign]);
  }
  const edited = context.state.context.get<ContextState>()?.edited;
  const isOwn = (path: string): boolean => edited?.[blockIdOf(parentOf(path))]?.names.includes(nameOf(path)) === true;
  return changes.every(isOwn) ? [...notes, ...foreign] : reportStale(context, [...notes, ...foreign]);
}

function reportStale(context: MapContext, notes: string[]): string[] {
  const fix = staleFix(context);
  context.report({ severity: "info", code: "map_stale", message: "The project map is stale.", fix });
  return notes;
}
