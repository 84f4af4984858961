import { join } from "node:path";
import { type FullContext, type InstructionLoader, isRecord, type RuleSource } from "@cuecard/core";
import { homeDirectory, readTextFile } from "@cuecard/files";
import stripJsonComments from "strip-json-comments";
import { cacheByStamp } from "./cache.ts";

const readCachedSettings = cacheByStamp(readSettings, (settings) => JSON.stringify(settings ?? null).length);

/** How the host loads instruction files, with those that its settings add. */
export function readLoaders(context: FullContext<unknown>): InstructionLoader[] {
  const { instructionLoaders, loadsRules } = context.host;
  return (instructionLoaders ?? convertRuleSources(loadsRules)).map((loader) =>
    loader.setting ? { ...loader, files: [...loader.files, ...readSetting(context, loader.setting)] } : loader,
  );
}

function convertRuleSources(sources: RuleSource[]): InstructionLoader[] {
  const claudeFiles = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
  const unless = sources.includes("claude-md") ? claudeFiles : [];
  const on: InstructionLoader["on"] = ["start", "read", "write", "shell-read"];
  const loaders: Record<RuleSource, InstructionLoader> = {
    "claude-rules": { files: [".claude/rules/**/*.md"], on, scoped: true },
    "claude-md": { files: claudeFiles, on, imports: true },
    "agents-md-above": { files: ["AGENTS.md"], on: ["start"], unless },
    "agents-md-below": { files: ["AGENTS.md"], on: ["read"], unless },
  };
  return sources.flatMap((source) => loaders[source] ?? []);
}

/** The value in the first settings file that has one. */
function readSetting(
  { root, env }: FullContext<unknown>,
  setting: NonNullable<InstructionLoader["setting"]>,
): string[] {
  for (const file of setting.files) {
    const path = file.startsWith("~/") ? join(homeDirectory(env), file.slice(2)) : join(root, file);
    let value = readCachedSettings(path);
    for (const key of setting.key.split(".")) value = isRecord(value) ? value[key] : undefined;
    if (value === undefined) continue;
    return [value].flat().flatMap((name) => (typeof name === "string" ? name.trim().replace(/^\.\//, "") : []));
  }
  return [];
}

function readSettings(path: string): unknown {
  try {
    return JSON.parse(stripJsonComments(readTextFile(path) ?? "{}", { trailingCommas: true }));
  } catch {
    // The host cannot use the file either, and says so itself.
    return undefined;
  }
}
