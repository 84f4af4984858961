import { type Action, type Block, hashText } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { governedBy, listSome, plain } from "../wording.ts";
import { codePaths, type Governed, withOwners } from "./governed.ts";
import { getConversationMemory, remember, selectPaths } from "./memory.ts";
import { spexcodeHookFile } from "./spexcode.ts";

/** One note for the files that this call is the agent's first to change. */
export async function editNote(action: Action, context: HookContext): Promise<Block[]> {
  const { root, options, event, state } = context;
  if (action.writes.length === 0) return [];
  const skipped = new Set([...selectPaths(event.agent, getConversationMemory(context).noted), ...(action.trees ?? [])]);
  const unnoted = codePaths(action.writes).filter((path) => !skipped.has(path));
  const notable = (await withOwners(context, unnoted)).filter(
    ({ path, owners }) => owners.length > 0 || (options.uncovered && !action.deletes?.includes(path)),
  );
  if (notable.length === 0 || spexcodeHookFile(root, context.host)) return [];

  const paths = notable.map(({ path }) => path);
  const { findIgnored } = await import("./ignored.ts");
  const ignored = await findIgnored(context, paths);
  const files = notable.filter(({ path }) => !ignored.has(path));
  const noted = paths.map((path): [string, string] => [event.agent, path]);
  remember(state.conversation, "noted", noted);
  if (files.length === 0) return [];

  const specPaths = files.slice(0, 1).flatMap(({ owners }) => owners[0]?.path ?? []);
  remember(state.context, "known", specPaths);
  const lines = listSome(files, (file) => noteOn(file, context), "\n");
  const advice = specPaths.length > 0 ? " If the behaviour changed, update the spec too." : "";
  const id = `edited/${paths.length === 1 ? paths[0] : hashText(paths.join("\n"))}`;
  return [{ id, name: "Spec of file", content: lines + advice, lifetime: "once" }];
}

function noteOn({ path, owners }: Governed, { root, options }: HookContext): string {
  if (owners.length === 0) return `${plain(path)} has no governing spec.`;
  const whole = owners.filter((owner) => owner.whole).length;
  const hub =
    whole > options.maxOwners ? ` It is a hub: ${whole} specs claim all of it, so consider splitting it.` : "";
  return governedBy(root, path, owners) + hub;
}
