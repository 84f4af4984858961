import type { Action, Verdict } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { findNeighbours } from "../specs/neighbours.ts";
import type { Owner } from "../specs/spec-index.ts";
import { listSome, MOST_NAMED, pointerTo } from "../wording.ts";
import {
  codePaths,
  describeGoverned,
  getClosestOwner,
  loadEventIndex,
  selectUnguided,
  withOwners,
} from "./governed.ts";
import { getConversationMemory, includesAny, remember, selectPaths } from "./memory.ts";

/** Refuses a read of governed code. One refusal covers all the specs of a call, so that its retry passes. */
export async function gateRead(action: Action, context: HookContext): Promise<Verdict | undefined> {
  const { options, event, state, root } = context;
  if (options.gate === "off" || action.reads.length === 0) return undefined;
  const { opened, refused = [] } = getConversationMemory(context);
  if (options.gate === "once" && refused.length > 0) return undefined;
  const texts = [...selectPaths(event.agent, opened), ...action.reads];
  const isGuided = (owners: Owner[]): boolean =>
    includesAny(texts, owners) || owners.slice(0, 1).some(({ id }) => refused.includes(id));
  const files = selectUnguided(await withOwners(context, codePaths(action.reads)), context, isGuided);
  const specs = files.map(getClosestOwner);
  if (!specs[0]) return undefined;

  const [ids, paths] = [specs.map(({ id }) => id), specs.map(({ path }) => path)];
  remember(state.conversation, "refused", ids);
  remember(state.context, "known", paths);
  const neighbours = findNeighbours(await loadEventIndex(context), specs[0]);
  const nearby = neighbours.map((spec) => `${spec.relation} ${pointerTo(root, spec)}`).join(", ");
  const governed = await Promise.all(files.slice(0, MOST_NAMED).map((file) => describeGoverned(root, file)));
  const lines = [
    listSome(files, (_, position) => governed[position] ?? "", "\n"),
    nearby && `Nearest specs: ${nearby}.`,
    "Read the governing spec, then repeat this call: it will pass.",
  ];
  return { decision: "deny", reason: lines.filter(Boolean).join("\n"), once: `read:${specs[0].id}` };
}
