import { isAbsolute, resolve } from "node:path";
import { type Block, type Context, type Diagnostic, hashText } from "@cuecard/core";
import { basesOf, findRules } from "./find-rules.ts";
import { hostLoads } from "./host-loads.ts";
import { covers, isStanding, type Rule, type RulesOptions } from "./rule.ts";
import { readRuleText } from "./rule-text.ts";

/** The standing rules, and those that cover a file which this event touches. */
export async function ruleBlocks(context: Context<RulesOptions>): Promise<Block[]> {
  const { action } = context.event;
  const touched = action ? [...action.reads, ...action.writes].filter((path) => !isAbsolute(path)) : [];
  const problems: Diagnostic[] = [];
  const due = (await findRules(context, basesOf(touched), problems))
    .filter((rule) => isStanding(rule) || touched.some((path) => path !== rule.file && covers(rule, path)))
    .map((rule) => ({ rule, text: readRuleText(context.root, rule, problems) }))
    .filter(({ text }) => text !== "");
  if (context.event.kind === "start") for (const problem of problems) context.report(problem);
  if (due.length === 0) return [];

  // Rules are told apart by their text, because teams generate one rule in several tools' formats.
  const loaded = new Set(context.state.context.get<string[]>());
  const loadedBefore = loaded.size;
  for (const { rule, text } of due) if (hostLoads(rule, action, context)) loaded.add(hashText(text));
  if (loaded.size > loadedBefore) context.state.context.set([...loaded]);

  const blocks: Block[] = [];
  const offered = new Set<string>();
  for (const { rule, text } of due) {
    const isRepeat = loaded.has(hashText(text)) || offered.has(text);
    // Leaving out a standing rule that was delivered would withdraw it.
    if (!isRepeat || (isStanding(rule) && context.holds(rule.id))) blocks.push(blockOf(rule, text, context.root));
    offered.add(text);
  }
  return blocks;
}

function blockOf(rule: Rule, content: string, root: string): Block {
  const name = rule.base === "" ? `Rule: ${rule.name}` : `Rule for ${rule.base}: ${rule.name.slice(rule.base.length)}`;
  const block: Block = { id: rule.id, name, content, lifetime: isStanding(rule) ? "standing" : "once" };
  if (rule.file === undefined) return block;
  const file = resolve(root, rule.file);
  return { ...block, file, brief: `${file} applies here and is too long to include. Read it before you go on.` };
}
