import { rmSync } from "node:fs";
import { readCache, writeCache } from "@cuecard/files";
import type { HookContext, Project } from "./settings.ts";

// A call that the user refuses has no after-tool event to take the mark away.
const LIFETIME_MS = 10 * 60_000;

const markFile = ({ cacheDirectory }: Project): string | undefined =>
  cacheDirectory && `${cacheDirectory}/dispatch.json`;

/** Marks the time during which an agent runs `dispatch`: nothing else tells that process who started it. */
export function markDispatch(context: HookContext): void {
  const { kind, action } = context.event;
  if (context.dryRun || !(kind === "stop" || action?.invokes?.some((words) => words.includes("dispatch")))) return;
  const file = markFile(context);
  if (file && kind === "before-tool") writeCache(file, 1, Date.now());
  else if (file) rmSync(file, { force: true });
}

export function isAgentDispatching(project: Project): boolean {
  const file = markFile(project);
  return Date.now() - ((file && readCache<number>(file, 1)) || 0) < LIFETIME_MS;
}
