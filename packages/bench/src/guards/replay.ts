import { appendFileSync, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { EventInput } from "@cuecard/core";
import { isWithin } from "@cuecard/files";
import { readConversations } from "../conversations/read-conversations.ts";
import { toEvents } from "../conversations/to-events.ts";
import { run, scratchDirectory } from "../measure.ts";
import { createEnvironment, openGuards } from "./starter.ts";

/** A real tool call, and what the guards made of it. */
export interface JudgedCall {
  tool: string;
  command: string | undefined;
  /** Empty if the call passed. */
  reason: string;
}

export interface Replay {
  calls: JudgedCall[];
  root: string;
  env: Record<string, string>;
}

/**
 * Has the guards judge every call of the real conversations in a checkout of their repository. No command is run.
 * So that there is work at stake, each edit by a file tool changes that file, until the conversation commits.
 */
export async function replayConversations(repository: string, config: string): Promise<Replay> {
  const [root, env] = [scratchDirectory(), createEnvironment(scratchDirectory())];
  const git = (...args: string[]): string => run(["git", ...args], { cwd: root, env });
  git("clone", "--quiet", "--shared", "--single-branch", resolve(repository), ".");
  writeFileSync(join(root, "cuecard.yaml"), config);
  const commit = (): void => {
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message=Save");
  };
  commit();
  const start = git("rev-parse", "HEAD").trim();

  const engine = openGuards(root, env);
  const calls: JudgedCall[] = [];
  for (const conversation of readConversations(repository)) {
    let hasEdited = false;
    for (const step of conversation.steps) {
      if (step.kind !== "tool") continue;
      const [event] = toEvents(step, conversation, root);
      if (!event) continue;
      const { reason } = await engine.handle(event);
      const command = event.action?.command;
      calls.push({ tool: step.name, command, reason });
      if (step.isError) continue;
      hasEdited = imitateEdit(event, root) || hasEdited;
      if (hasEdited && /\bgit (-C \S+ )?commit\b/.test(command ?? "")) commit();
    }
    if (!hasEdited) continue;
    git("add", "--all");
    git("reset", "--quiet", "--hard", start);
  }
  return { calls, root, env };
}

function imitateEdit({ action }: EventInput, root: string): boolean {
  const [written] = action?.writes ?? [];
  const path = resolve(root, written ?? ".");
  const isOwn = isWithin(join(root, ".git"), path) || path === join(root, "cuecard.yaml");
  if (!isWithin(root, path) || isOwn || (existsSync(path) && statSync(path).isDirectory())) return false;
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, "\n");
  return true;
}
