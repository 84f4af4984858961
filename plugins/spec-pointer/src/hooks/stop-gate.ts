import { MAIN_AGENT, type Objection } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { governedBy, listSome } from "../wording.ts";
import { withOwners } from "./governed.ts";
import { findIgnored } from "./ignored.ts";
import { getConversationMemory, includesAny, remember } from "./memory.ts";

/** Objects, once for each spec, to governed code that was changed while no agent read or updated its spec. */
export async function gateStop(context: HookContext): Promise<Objection | undefined> {
  const { root, options, event, state } = context;
  if (options.stop === "off" || event.agent !== MAIN_AGENT) return undefined;
  const { changed = [], opened = [], objected = [] } = getConversationMemory(context);
  const openedPaths = opened.map(([, path]) => path);
  const unguided = (await withOwners(context, changed)).filter(
    ({ owners }) => owners.some(({ id }) => !objected.includes(id)) && !includesAny(openedPaths, owners),
  );
  const paths = unguided.map(({ path }) => path);
  const ignored = await findIgnored(context, paths);
  const files = unguided.filter(({ path }) => !ignored.has(path));
  if (files.length === 0) return undefined;

  const ids = [...new Set(files.flatMap(({ owners }) => owners.map(({ id }) => id)))].sort();
  remember(state.conversation, "objected", ids);
  const level = options.stop === "block" && !event.repeated ? "block" : "warn";
  const lines = [
    "Governed code was changed, and its spec was neither read nor updated.",
    listSome(files, ({ path, owners }) => governedBy(root, path, owners), "\n"),
    level === "block" ? "Read the spec, then correct the code or update the spec." : "Check the change against it.",
  ];
  return { cause: `unread:${ids.join(",")}`, reason: lines.join("\n"), level };
}
