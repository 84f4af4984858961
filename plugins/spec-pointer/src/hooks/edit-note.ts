import { type Action, type Block, hashText } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { listSome, MOST_NAMED, plain } from "../wording.ts";
import { codePaths, describeGoverned, type Governed, withOwners } from "./governed.ts";
import { inferForFiles, inferredPointers } from "./inferred-pointers.ts";
import { getConversationMemory, remember, selectPaths } from "./memory.ts";
import { spexcodeHookFile } from "./spexcode.ts";

/** One note for the files that this call is the agent's first to change, and a pointer for those with an inferred spec. */
export async function editNote(action: Action, context: HookContext): Promise<Block[]> {
  const { root, options, event, state } = context;
  if (action.writes.length === 0) return [];
  const skipped = new Set([...selectPaths(event.agent, getConversationMemory(context).noted), ...(action.trees ?? [])]);
  const unnoted = codePaths(action.writes).filter((path) => !skipped.has(path));
  const edited = (await withOwners(context, unnoted)).filter(
    ({ path, owners }) => owners.length > 0 || !action.deletes?.includes(path),
  );
  const inferred = await inferForFiles(edited, context);
  const notable = edited.filter(({ path, owners }) => owners.length > 0 || inferred.has(path) || options.uncovered);
  if (notable.length === 0 || spexcodeHookFile(root, context.host)) return [];

  const paths = notable.map(({ path }) => path);
  const noted = paths.map((path): [string, string] => [event.agent, path]);
  remember(state.conversation, "noted", noted);
  const { findIgnored } = await import("./ignored.ts");
  const ignored = await findIgnored(context, paths);
  for (const path of ignored) inferred.delete(path);
  const files = notable.filter(({ path }) => !ignored.has(path) && !inferred.has(path));
  const pointers = await inferredPointers(inferred, context);
  return files.length === 0 ? pointers : [await renderNote(files, context), ...pointers];
}

async function renderNote(files: Governed[], context: HookContext): Promise<Block> {
  const specPaths = files.slice(0, 1).flatMap(({ owners }) => owners[0]?.path ?? []);
  remember(context.state.context, "known", specPaths);
  const lines = await Promise.all(files.slice(0, MOST_NAMED).map((file) => renderLine(file, context)));
  const advice = specPaths.length > 0 ? " If the behaviour changed, update the spec too." : "";
  const content = listSome(files, (_, position) => lines[position] ?? "", "\n") + advice;
  const paths = files.map(({ path }) => path);
  const id = `edited/${paths.length === 1 ? paths[0] : hashText(paths.join("\n"))}`;
  return { id, name: "Spec of file", content, lifetime: "once" };
}

async function renderLine(file: Governed, { root, options }: HookContext): Promise<string> {
  if (file.owners.length === 0) return `${plain(file.path)} has no governing spec.`;
  const whole = file.owners.filter((owner) => owner.whole).length;
  const hub =
    whole > options.maxOwners ? ` It is a hub: ${whole} specs claim all of it, so consider splitting it.` : "";
  return (await describeGoverned(root, file)) + hub;
}
