import { type Action, type FullContext, oneLine, type Program, type Verdict } from "@cuecard/core";
import { nameAllowance } from "./allowance.ts";
import { findMatch } from "./match-command.ts";
import { listCommandLines, listPrograms } from "./programs.ts";
import type { CommandRule, CommandRulesOptions } from "./rule.ts";

const RISKY_GIT_WORD =
  /^(reset|checkout|restore|switch|clean|rm|push|branch|stash|worktree|submodule|checkout-index|read-tree|update-ref|reflog|apply)$/;

/** Judges a shell command by the user's rules, and then by the preset. */
export async function judge(action: Action, context: FullContext<CommandRulesOptions>): Promise<Verdict | undefined> {
  if (action.command === undefined) return undefined;
  const verdicts = applyRules(context.options.rules, action);
  const denial = verdicts.find(({ decision }) => decision === "deny");
  if (denial) return denial;

  if (context.options.presets.includes("destructive") && mayLoseWork(action)) {
    const { judgeLosses } = await import("./destructive/judge-losses.ts");
    verdicts.push(...judgeLosses(action, context));
  }
  if (verdicts.length === 0) return undefined;
  const reasons = new Set(verdicts.map(({ reason }) => reason));
  return { decision: "ask", reason: [...reasons].join("\n"), paths: verdicts.flatMap(({ paths = [] }) => paths) };
}

function applyRules(rules: CommandRule[], action: Action): Verdict[] {
  const stopping = rules.filter((rule) => !rule.remind);
  const lines = stopping.length > 0 ? listCommandLines(action) : [];
  return stopping.flatMap((rule): Verdict[] => {
    const match = findMatch(rule, lines);
    if (match === undefined) return [];
    const command = `\`${oneLine(match)}\``;
    if (rule.decision === "deny") {
      const advice = rule.reason ?? "Go on without it, and tell the user if it is needed.";
      return [{ decision: "deny", reason: `${command} is not allowed in this project. ${advice}` }];
    }
    const reason = `${command} needs the user's agreement in this project. ${rule.reason ?? ""}`.trim();
    return [{ decision: "ask", reason, paths: [nameAllowance(match)] }];
  });
}

/** A quick look that spares an ordinary command the preset's code. */
function mayLoseWork(action: Action): boolean {
  const isRisky = ({ argv, effect, deletes }: Program): boolean => {
    if (deletes) return true;
    if (!/git(\.exe)?$/i.test(argv[0] ?? "")) return false;
    // A subcommand that is not known may be an alias, and `git show` may be sent over a file.
    if (effect === "none") return action.writes.length > 0;
    return effect === "unknown" || argv.some((word) => RISKY_GIT_WORD.test(word));
  };
  return action.deletes !== undefined || listPrograms(action).some(isRisky);
}
