import { join } from "node:path";
import { type Diagnostic, hashText, isRecord } from "@cuecard/core";
import { BUILT_IN_PLUGINS } from "@cuecard/core/internal";
import { stampOf } from "@cuecard/files";
import { type Described, describePlugin } from "../plugins/describe-plugin.ts";
import type { PluginSources } from "../plugins/load-plugin.ts";
import { configDiagnostic, diagnoseIssues, type Locate } from "./issues.ts";
import type { RawConfig } from "./read-config.ts";
import { blockSchema, budgetSchema, configSchema } from "./schema.ts";
import { type ConfigBlock, emptySetup, idOfName, type Setup } from "./setup.ts";

export interface Compiled {
  /** As much of the config as is valid. */
  setup: Setup;
  /** The problems that are mistakes in the config itself, as against plugins that cannot be loaded. */
  mistakes: Diagnostic[];
}

/** Validates a config and describes its plugins. `knownGuards` are the specifiers that had a guard before. */
export async function compileConfig(
  raw: RawConfig,
  root: string,
  sources: PluginSources,
  knownGuards: string[],
): Promise<Compiled> {
  const { value, locate } = raw;
  const issues = configSchema.safeParse(value).error?.issues ?? [];
  const validated = { schema: configSchema, value, at: [], code: "config_invalid" };
  const mistakes = [...raw.problems, ...diagnoseIssues(issues, validated, locate)];
  const config = isRecord(value) ? value : {};
  if (config.enabled === false) return { setup: { ...emptySetup(false), problems: mistakes }, mistakes };

  const setup = emptySetup(true);
  setup.budget = budgetSchema.safeParse(config.budget).data ?? setup.budget;
  setup.blocks = validBlocks(config.blocks, mistakes, locate);
  const listed = Object.entries(isRecord(config.plugins) ? config.plugins : {}).filter(([, given]) => given !== false);
  const described = await Promise.all(
    listed.map(([specifier, given]) => describePlugin(specifier, isRecord(given) ? given : {}, root, sources, locate)),
  );
  for (const each of described.toSorted((a, b) => rank(a) - rank(b))) {
    mistakes.push(...each.mistakes);
    addPlugin(setup, each, locate);
    if (each.entry.failure && knownGuards.includes(each.entry.specifier)) each.entry.hooks = ["guard"];
  }
  const failures = setup.plugins.flatMap((entry) => entry.failure ?? []);
  setup.problems = [...new Set([...mistakes, ...failures])];
  setup.revision = hashText(JSON.stringify(setup));
  return { setup, mistakes };
}

function rank({ entry }: Described): number {
  const index = entry.kind === "given" ? BUILT_IN_PLUGINS.indexOf(entry.name) : -1;
  return index < 0 ? BUILT_IN_PLUGINS.length : index;
}

function validBlocks(given: unknown, mistakes: Diagnostic[], locate: Locate): ConfigBlock[] {
  const blocks = new Map<string, ConfigBlock>();
  for (const [index, each] of (Array.isArray(given) ? given : []).entries()) {
    const block = blockSchema.safeParse(each).data;
    if (!block) continue;
    if (!blocks.has(idOfName(block.name))) blocks.set(idOfName(block.name), block);
    else {
      const problem = `Another block is named ${block.name}`;
      mistakes.push(configDiagnostic("config_invalid", ["blocks", index, "name"], problem, "Rename one.", locate));
    }
  }
  return [...blocks.values()];
}

/** `config` and `inject` are the sources of the blocks that come from no plugin. */
const RESERVED_NAMES = ["config", "inject"];

function addPlugin(setup: Setup, { entry, commands }: Described, locate: Locate): void {
  const name = entry.name.toLowerCase();
  const rival = setup.plugins.find((other) => !other.failure && other.name.toLowerCase() === name);
  if (!entry.failure && (rival || RESERVED_NAMES.includes(name))) {
    const problem = `Its name, ${entry.name}, is taken by ${rival?.specifier ?? "cuecard itself"}`;
    const fix = "Remove one of the two from the config, or rename the plugin.";
    entry.failure = configDiagnostic("plugin_name_clash", ["plugins", entry.specifier], problem, fix, locate);
    entry.hooks = [];
  }
  setup.plugins.push(entry);
  for (const path of [entry.path, entry.directory && join(entry.directory, "package.json")]) {
    if (path) setup.watched[path] = stampOf(path);
  }
  for (const command of entry.failure ? [] : commands) {
    if (command.access === "user") setup.userCommands.push(command.path);
    if (command.access === "tool") setup.tools[command.toolName ?? command.path.join("_")] = command.path;
  }
}
