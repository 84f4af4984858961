import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { type Action, type Context, MAIN_AGENT } from "@cuecard/core";
import { isStanding, type Rule, type RulesOptions } from "./rule.ts";
import { readRuleFile } from "./rule-text.ts";

// A host that loads `.claude/rules` takes these for reads too, when one of them is the whole command.
const LONE_READ = /^\s*(cat|head|tail|sed|grep|nl)\s[^;&|<>`$\n]*$/;

/** Keeps where the host was started, which decides the AGENTS.md files that it has loaded. */
export function noteStartDirectory({ event, root, cwd, state }: Context<RulesOptions>): void {
  if (event.kind !== "start" || event.agent !== MAIN_AGENT) return;
  const start = cwd === root ? undefined : `${relative(root, cwd).replaceAll(sep, "/")}/`;
  if (state.conversation.get() !== start) state.conversation.set(start);
}

/** Whether the host puts the rule into the context by itself, at its start or on this call. */
export function hostLoads(rule: Rule, action: Action | undefined, context: Context<RulesOptions>): boolean {
  const loads = context.host.loadsRules;
  if (rule.source === "claude" && loads.includes("claude-rules")) {
    if (isStanding(rule) || action?.command === undefined) return true;
    return action.writes.length === 0 && LONE_READ.test(action.command);
  }
  if (rule.source !== "agents-md") return false;
  const start = context.state.conversation.get<string>() ?? "";
  const isReadByTool = action?.command === undefined && action?.reads.some((path) => path.startsWith(rule.base));
  const place = start.startsWith(rule.base) ? "agents-md-above" : isReadByTool && "agents-md-below";
  if (!place || !loads.includes(place)) return false;
  return !loads.includes("claude-md") || reachesPastClaudeMd(context.root, rule.base, start);
}

/** A CLAUDE.md displaces AGENTS.md, unless it is a link to it or a copy of it, or imports it. */
function reachesPastClaudeMd(root: string, base: string, start: string): boolean {
  if (existsSync(join(root, base, "CLAUDE.md"))) {
    try {
      const text = readRuleFile(root, `${base}CLAUDE.md`);
      return /(^|\s)@(\.\/)?AGENTS\.md\b/.test(text) || text === readRuleFile(root, `${base}AGENTS.md`);
    } catch {
      return false;
    }
  }
  if (existsSync(join(root, ".claude/CLAUDE.md"))) return false;
  for (let directory = join(root, start); ; directory = dirname(directory)) {
    if (["CLAUDE.md", "CLAUDE.local.md"].some((name) => existsSync(join(directory, name)))) return false;
    if (dirname(directory) === directory) return true;
  }
}
