import type { Action, Block, Verdict } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { findNeighbours } from "../specs/neighbours.ts";
import type { Owner, Spec } from "../specs/spec-index.ts";
import { governedBy, listSome, pointerTo } from "../wording.ts";
import { codePaths, type Governed, loadEventIndex, withOwners } from "./governed.ts";
import { getContextMemory, getConversationMemory, includesAny, remember, selectPaths } from "./memory.ts";
import { promptPointerId } from "./prompt-pointers.ts";
import { spexcodeHookFile } from "./spexcode.ts";

const closestOwner = ({ owners }: Governed): Spec => owners[0] as Spec;
const pointerId = ({ id }: Spec): string => `governs/${id}`;

/** The governed files among `reads` that are not `isGuided`: one file for each spec. */
async function unguidedReads(
  reads: string[],
  context: HookContext,
  isGuided: (owners: Owner[]) => boolean,
): Promise<Governed[]> {
  const bySpec = new Map<string, Governed>();
  for (const file of await withOwners(context, codePaths(reads))) {
    if (file.owners.length === 0 || isGuided(file.owners)) continue;
    if (!bySpec.has(closestOwner(file).id)) bySpec.set(closestOwner(file).id, file);
  }
  return bySpec.size > 0 && spexcodeHookFile(context.root, context.host) ? [] : [...bySpec.values()];
}

/** Refuses a read of governed code. One refusal covers all the specs of a call, so that its retry passes. */
export async function gateRead(action: Action, context: HookContext): Promise<Verdict | undefined> {
  const { options, event, state, root } = context;
  if (options.gate === "off" || action.reads.length === 0) return undefined;
  const { opened, refused = [] } = getConversationMemory(context);
  if (options.gate === "once" && refused.length > 0) return undefined;
  const texts = [...selectPaths(event.agent, opened), ...action.reads];
  const isGuided = (owners: Owner[]): boolean =>
    includesAny(texts, owners) || owners.slice(0, 1).some(({ id }) => refused.includes(id));
  const files = await unguidedReads(action.reads, context, isGuided);
  const specs = files.map(closestOwner);
  if (!specs[0]) return undefined;

  const [ids, paths] = [specs.map(({ id }) => id), specs.map(({ path }) => path)];
  remember(state.conversation, "refused", ids);
  remember(state.context, "known", paths);
  const neighbours = findNeighbours(await loadEventIndex(context), specs[0]);
  const nearby = neighbours.map((spec) => `${spec.relation} ${pointerTo(root, spec)}`).join(", ");
  const lines = [
    listSome(files, ({ path, owners }) => governedBy(root, path, owners), "\n"),
    nearby && `Nearest specs: ${nearby}.`,
    "Read the governing spec, then repeat this call: it will pass.",
  ];
  return { decision: "deny", reason: lines.filter(Boolean).join("\n"), once: `read:${specs[0].id}` };
}

/** One line for each spec that governs what is being read, unless the agent has it, or one as close, in view. */
export async function readPointers(action: Action, context: HookContext): Promise<Block[]> {
  // A file that is edited in place gets the edit's note instead.
  const reads = action.reads.filter((path) => !action.writes.includes(path));
  if (reads.length === 0) return [];
  const texts = [...(getContextMemory(context).known ?? []), ...action.reads];
  const isInView = (spec: Spec): boolean =>
    includesAny(texts, [spec]) || context.holds(pointerId(spec)) || context.holds(promptPointerId(spec));
  const files = await unguidedReads(reads, context, (owners) => owners.some((each) => each.closest && isInView(each)));
  return files.slice(0, 10).map((file) => {
    const content = governedBy(context.root, file.path, file.owners);
    return { id: pointerId(closestOwner(file)), name: "Governing spec", content, lifetime: "once" };
  });
}
