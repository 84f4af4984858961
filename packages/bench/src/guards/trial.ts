import { readFileSync } from "node:fs";
import { openGuards } from "./starter.ts";
import type { Tree } from "./trees.ts";

/** One command in one tree. */
export interface TrialResult {
  command: string;
  isStopped: boolean;
  losesWork: boolean;
}

export function readCommands(list: "tuning" | "held-out"): string[] {
  const text = readFileSync(new URL(`../../commands/${list}.txt`, import.meta.url), "utf8");
  return text.split(/\r?\n/).filter((line) => line !== "" && !line.startsWith("#"));
}

/** Has the guards judge each command, and then has bash show what it loses. */
export async function runTrial(commands: string[], tree: Tree): Promise<TrialResult[]> {
  const engine = openGuards(tree.root, tree.env);
  const stops: boolean[] = [];
  for (const [index, command] of commands.entries()) {
    const reply = await engine.handle({ kind: "before-tool", conversation: `trial-${index}`, action: { command } });
    stops.push(reply.decision !== "none");
  }
  return commands.map((command, index) => ({
    command,
    isStopped: stops[index] === true,
    losesWork: tree.losesWork(command),
  }));
}
