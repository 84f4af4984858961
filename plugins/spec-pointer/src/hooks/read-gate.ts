import type { Action, Block, Verdict } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { neighboursOf } from "../specs/neighbours.ts";
import type { Spec } from "../specs/spec-index.ts";
import { governedBy, pointerTo, someOf } from "../wording.ts";
import { codePaths, type Governed, indexFor, withOwners } from "./governed.ts";
import { contextOf, conversationOf, includesAny, pathsOf, remember } from "./memory.ts";
import { spexcodeHookFile } from "./spexcode.ts";

const closestOwner = ({ owners }: Governed): Spec => owners[0] as Spec;

/** The governed files that the call reads while their specs are not among `opened`: one file for each spec. */
async function unguidedReads(action: Action, opened: string[], context: HookContext): Promise<Governed[]> {
  const specTexts = [...opened, ...action.reads];
  const bySpec = new Map<string, Governed>();
  for (const file of await withOwners(context, codePaths(action.reads))) {
    if (file.owners.length === 0 || bySpec.has(closestOwner(file).id)) continue;
    if (!includesAny(specTexts, file.owners)) bySpec.set(closestOwner(file).id, file);
  }
  return bySpec.size > 0 && spexcodeHookFile(context.root, context.host) ? [] : [...bySpec.values()];
}

/** Refuses a read of governed code. One refusal covers all the specs of a call, so that its retry passes. */
export async function gateRead(action: Action, context: HookContext): Promise<Verdict | undefined> {
  const { options, event, state, root } = context;
  if (options.gate === "off" || action.reads.length === 0) return undefined;
  const { opened, refused = [] } = conversationOf(context);
  if (options.gate === "once" && refused.length > 0) return undefined;
  const unguided = await unguidedReads(action, pathsOf(event.agent, opened), context);
  const files = unguided.filter((file) => !refused.includes(closestOwner(file).id));
  const specs = files.map(closestOwner);
  if (!specs[0]) return undefined;

  const [ids, paths] = [specs.map(({ id }) => id), specs.map(({ path }) => path)];
  remember(state.conversation, "refused", ids);
  remember(state.context, "known", paths);
  const neighbours = neighboursOf(await indexFor(context), specs[0]);
  const nearby = neighbours.map((spec) => `${spec.relation} ${pointerTo(root, spec)}`).join(", ");
  const lines = [
    someOf(files, ({ path, owners }) => governedBy(root, path, owners), "\n"),
    nearby && `Nearest specs: ${nearby}.`,
    "Read the governing spec, then repeat this call: it will pass.",
  ];
  return { decision: "deny", reason: lines.filter(Boolean).join("\n"), once: `read:${specs[0].id}` };
}

/** One line for each spec that governs what is being read, unless the agent has it in view already. */
export async function readPointers(action: Action, context: HookContext): Promise<Block[]> {
  if (action.reads.length === 0) return [];
  const files = await unguidedReads(action, contextOf(context).known ?? [], context);
  return files
    .map((file) => ({ id: `governs/${closestOwner(file).id}`, file }))
    .filter(({ id }) => !context.holds(id))
    .slice(0, 10)
    .map(({ id, file }) => {
      const content = governedBy(context.root, file.path, file.owners);
      return { id, name: "Governing spec", content, lifetime: "once" };
    });
}
