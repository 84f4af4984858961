import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { FullContext } from "@cuecard/core";
import type { CommandRulesOptions } from "../rule.ts";

const MAX_REMEMBERED = 100;

/** Remembers the files that a conversation creates, so that it can remove its own scratch files without a question. */
export function noteCreatedFiles(context: FullContext<CommandRulesOptions>): void {
  const { kind, action } = context.event;
  if (kind !== "before-tool" || !action || !context.options.presets.includes("destructive")) return;
  // What a move creates is older work under a new name.
  if (action.deletes || action.writes.length > MAX_REMEMBERED) return;
  const created = action.writes.map((path) => resolve(context.root, path)).filter((path) => !existsSync(path));
  if (created.length === 0) return;
  const all = new Set([...listCreatedFiles(context), ...created]);
  context.state.conversation.set([...all].slice(-MAX_REMEMBERED));
}

/** The absolute paths of the latest files that the conversation created. */
export function listCreatedFiles(context: FullContext<CommandRulesOptions>): string[] {
  return context.state.conversation.get<string[]>() ?? [];
}
