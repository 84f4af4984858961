import { type Action, oneLine, type Verdict } from "@cuecard/core";
import { findCommand, mayRunElsewhere } from "../action/invocations.ts";
import { idOfName } from "../config/compiled-config.ts";
import { listInjectedInClone } from "../inject.ts";
import type { ConversationState } from "./conversation-state.ts";

/** The verdicts of the engine itself, which hold whatever plugins are on. */
export function judgeByOwnGuards(conversation: ConversationState, action: Action): Verdict[] {
  const guards = [guardUserCommands, guardUserBlocks, guardUnknownConfig];
  return guards.flatMap((guard) => guard(conversation, action) ?? []);
}

function guardUserCommands({ config }: ConversationState, action: Action): Verdict | undefined {
  const commands = (action.invokes ?? []).map((words) => findCommand(words, config.commands));
  const path = commands.find((command) => command?.access === "user")?.path;
  if (!path) return undefined;
  const reason = `Only the user may run \`cuecard ${path.join(" ")}\`. If it is needed, ask them to run it.`;
  return { decision: "deny", reason };
}

/** An agent may add a block of its own, but removing or replacing one of the user's needs their decision. */
function guardUserBlocks({ config, project }: ConversationState, action: Action): Verdict | undefined {
  const injections = (action.invokes ?? []).filter(
    (words) => findCommand(words, config.commands)?.path[0] === "inject",
  );
  if (injections.length === 0) return undefined;
  const names = injections.flatMap((words) => findBlockName(words) ?? []);
  const unexpanded = action.programs?.flatMap((program) => program.unexpanded ?? []) ?? [];
  const isNamed = ({ id, name }: { id: string; name: string }): boolean =>
    names.some((word) => word === id || idOfName(word) === idOfName(name) || unexpanded.includes(word));
  const reachesAll =
    mayRunElsewhere(action) ||
    injections.flat().some((word) => /^--(all|conversation)/.test(word) || unexpanded.includes(word));
  const atStake = listInjectedInClone(project).filter(
    ({ root }) => reachesAll || (root ?? project.root) === project.root,
  );
  const block = atStake.map((each) => each.block).find((each) => !each.byAgent && isNamed(each));
  if (!block) return undefined;
  const reason = `This would remove or replace the block "${oneLine(block.name, 100)}", which the user set.`;
  return { decision: "ask", reason, paths: [] };
}

/** The options of `cuecard inject` that take a value. */
const VALUE_OPTIONS = ["--conversation", "--for"];

function findBlockName(words: string[]): string | undefined {
  const afterDashes = words.includes("--") ? words[words.indexOf("--") + 1] : undefined;
  const isName = (word: string, index: number): boolean =>
    index > 0 && !/^-\S*$/.test(word) && !VALUE_OPTIONS.includes(words[index - 1] ?? "");
  return words.slice(0, afterDashes === undefined ? undefined : words.indexOf("--")).find(isName) ?? afterDashes;
}

function guardUnknownConfig({ config }: ConversationState, action: Action): Verdict | undefined {
  if (config.unknownGuards === undefined || (action.writes.length === 0 && action.effect !== "changes"))
    return undefined;
  const reason = `cuecard cannot read its config, so it does not know whether this write is allowed. ${config.unknownGuards}`;
  return { decision: "ask", reason };
}
