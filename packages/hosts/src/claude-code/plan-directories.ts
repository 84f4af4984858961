import { join, resolve } from "node:path";
import type { Environment } from "@cuecard/core";
import { isWithin } from "@cuecard/files";
import { readIfPossible } from "../settings/read-settings.ts";
import { asText, parseLine } from "../shared/fields.ts";
import { configDirectory } from "./config-directory.ts";

/** Where Claude Code has the agent write its plan: its own folder, and the one that `plansDirectory` names. */
export function findPlanDirectories(project: string | undefined, env: Environment): string[] {
  const usual = join(configDirectory(env), "plans");
  if (project === undefined) return [usual];
  const files = [
    join(project, ".claude/settings.local.json"),
    join(project, ".claude/settings.json"),
    join(configDirectory(env), "settings.json"),
  ];
  const [named] = files.flatMap((file) => readSetting(file) ?? []);
  const directory = resolve(project, named ?? "");
  // The whole project must not count as a place for plans.
  return directory !== project && isWithin(project, directory) ? [usual, directory] : [usual];
}

function readSetting(file: string): string | undefined {
  const text = readIfPossible(file);
  return text.includes("plansDirectory") ? asText(parseLine(Buffer.from(text)).plansDirectory) : undefined;
}
