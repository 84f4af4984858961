import { type Block, estimateTokens, hashText } from "@cuecard/core";
import { type Atlas, pairOf } from "../store/atlas.ts";
import type { Half } from "../store/pair.ts";
import { hasCheckedOutSince } from "../store/reflog.ts";
import { measureFrame } from "./block-size.ts";
import { cutPair } from "./cut-pair.ts";
import { updateOrReport } from "./keep-fresh.ts";
import { revisionOf } from "./own-edits.ts";
import { blockIdOf, type ContextState, holdsWhole, type MapContext } from "./state.ts";
import { CHECKOUT_NOTE, FOREIGN_NOTE, moreText, staleNote, UNCHECKED_NOTE } from "./wording.ts";

const ROOT_BLOCK_TOKENS = 600;
const ROOT_NAME = "Project map";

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
  if (directory !== "." && own && state.offered?.[id] === own && holdsWhole(context, id)) return undefined;
  const halves = pairOf(atlas, directory);
  const file = halves.at(-1)?.file;
  if (!file) return undefined;
  const revisions = new Set(halves.map(({ text, isForeign }) => (own && !isForeign ? own : hashText(text))));
  const revision = [...revisions].join(" ");
  const isNews = !holdsWhole(context, id) || state.offered?.[id] !== revision;

  const notes = isNews ? await cautions(context, atlas, directory, halves) : [];
  const text = halves.map((half) => half.text).join("\n");
  const brief = `Too long to include. Read ${halves.map((half) => half.file).join(" and ")}`;
  const pair = { id, revision, file, brief };
  if (directory !== ".") {
    const content = [...notes, text].join("\n");
    return { block: { ...pair, name: `Map of ${directory}/`, content, lifetime: "once" }, isNews };
  }
  const summary = halves.some(({ isForeign }) => isForeign) ? undefined : atlas.head?.root.summary;
  const content = fitRoot(notes, summary ?? text, moreText(context, file));
  return { block: { ...pair, name: ROOT_NAME, content, priority: "pinned" }, isNews };
}

/** A summary fits as it is, unless the notes or the paths around it are long. Any other root pair may not. */
function fitRoot(notes: string[], pair: string, more: string): string {
  const room = ROOT_BLOCK_TOKENS - measureFrame("root", ROOT_NAME) - estimateTokens([...notes, "", more].join("\n"));
  return [...notes, estimateTokens(pair) <= room ? pair : cutPair(pair, room), more].join("\n");
}

/** The revision of cuecard's own pair, leaving aside what the agent itself changed. */
function ownRevision(atlas: Atlas, directory: string, state: ContextState): string | undefined {
  const edits = state.edited?.[blockIdOf(directory)];
  if (directory === "." && !edits) return atlas.head?.root.revision;
  const record = atlas.recordOf(directory);
  return record && revisionOf(record, edits);
}

/** What keeps a pair from being taken as current. Finding any sets an update going. */
async function cautions(context: MapContext, atlas: Atlas, directory: string, halves: Half[]): Promise<string[]> {
  const foreign = halves.some(({ isForeign }) => isForeign) ? [FOREIGN_NOTE] : [];
  if (halves.every(({ isForeign }) => isForeign)) return foreign;
  const note = await checkPair(context, atlas, directory);
  if (!note) return foreign;
  await updateOrReport(context);
  return [note, ...foreign];
}

async function checkPair(context: MapContext, atlas: Atlas, directory: string): Promise<string | undefined> {
  const record = atlas.recordOf(directory);
  if (!atlas.head || !record) return UNCHECKED_NOTE;
  const changes = await (await import("./freshness.ts")).changesSince(context, directory, record);
  if (changes.length > 0) return staleNote(changes);
  return directory === "." && hasCheckedOutSince(context.root, atlas.head.reflogBytes) ? CHECKOUT_NOTE : undefined;
}
