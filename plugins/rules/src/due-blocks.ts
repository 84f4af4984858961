import { basename, dirname, join, resolve } from "node:path";
import type { Block, FullContext } from "@cuecard/core";
import { FILE_FORMATS } from "./formats.ts";
import { findHostLoads } from "./host-loads.ts";
import { followImports } from "./imports.ts";
import { covers } from "./match-globs.ts";
import type { ProjectFiles } from "./project-files.ts";
import { type Addition, findAddition } from "./repeats.ts";
import { isStanding, type Options, type Rule } from "./rule.ts";
import type { Touch } from "./touches.ts";

/** The blocks of those of `rules` that are standing or cover a touched file, less what the context has already. */
export function makeDueBlocks(
  context: FullContext<Options>,
  files: ProjectFiles,
  rules: Rule[],
  touches: Touch[],
): Block[] {
  const due = rules
    .filter((rule) => isStanding(rule) || touches.some(({ path }) => path !== rule.file && covers(rule, path)))
    .flatMap((rule) => addImports(files, rule));
  if (due.length === 0) return [];
  return chooseBlocks(context, due, findLoaded(context, files, rules, due, touches));
}

/** The rule and the files that it imports. A file that says nothing but their names is left out. */
function addImports(files: ProjectFiles, rule: Rule): Rule[] {
  if (!rule.imports || rule.document.imports.length === 0) return [rule];
  const rules = followImports(files, rule, (path) => files.isAllowed(path) && !isReplaced(files, path));
  return rules.filter(({ document }) => !document.isPointer);
}

function isReplaced(files: ProjectFiles, path: string): boolean {
  const replacement = FILE_FORMATS.find((format) => format.path === basename(path))?.replacedBy;
  return replacement !== undefined && files.read(join(dirname(path), replacement)).document !== undefined;
}

/** What the host itself has loaded, of the files that bear on this event. The context's state lists earlier loads. */
function findLoaded(
  context: FullContext<Options>,
  files: ProjectFiles,
  rules: Rule[],
  due: Rule[],
  touches: Touch[],
): Rule[] {
  const { event, state } = context;
  const { atStart, now } = findHostLoads(context, files, rules, touches);
  const earlier = new Set(state.context.get<string[]>());
  // A call that is refused or fails loads nothing.
  const hasHappened = event.kind !== "before-tool" && event.succeeded !== false;
  if (hasHappened && now.length > 0) {
    state.context.set([...new Set([...earlier, ...now.flatMap(({ realPath }) => realPath ?? [])])]);
  }
  return [...atStart, ...now, ...due.filter(({ realPath }) => realPath !== undefined && earlier.has(realPath))];
}

function chooseBlocks(context: FullContext<Options>, due: Rule[], loaded: Rule[]): Block[] {
  // Of several copies, the one that was sent before stays the one.
  const sent = new Set(due.filter(({ id }) => context.holds(id)));
  const rank = (rule: Rule): number => (isStanding(rule) ? 0 : 2) + (sent.has(rule) ? 0 : 1);
  const held = [...loaded];
  const blocks = new Map<string, Block>();
  for (const rule of due.toSorted((a, b) => rank(a) - rank(b))) {
    if (blocks.has(rule.id)) continue;
    const isLoaded = rule.realPath !== undefined && loaded.some(({ realPath }) => realPath === rule.realPath);
    let addition = isLoaded ? { text: "" } : findAddition(rule, held);
    // Leaving out a standing rule that was sent would tell the model that it no longer applies.
    if (addition.text === "" && isStanding(rule) && sent.has(rule)) addition = { text: rule.document.body };
    if (addition.text === "") continue;
    blocks.set(rule.id, makeBlock(rule, addition, context.root));
    held.push(rule);
  }
  return [...new Set(due.map(({ id }) => id))].flatMap((id) => blocks.get(id) ?? []);
}

function makeBlock(rule: Rule, { text, isRetelling }: Addition, root: string): Block {
  const { id, base } = rule;
  const shortName = rule.name.startsWith(base) ? rule.name.slice(base.length) : rule.name;
  const name = base === "" ? `Rule: ${shortName}` : `Rule for ${base}: ${shortName}`;
  const block: Block = { id, name, content: text, lifetime: isStanding(rule) ? "standing" : "once" };
  if (rule.file === undefined) return block;
  const file = resolve(root, rule.file);
  if (isRetelling) {
    return {
      ...block,
      content: `${file} has another tool's version of these instructions. Read it if yours leave a gap.`,
    };
  }
  return { ...block, file, brief: `${file} applies here and is too long to include. Read it before you go on.` };
}
