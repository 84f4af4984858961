import { dirname, join } from "node:path";
import { type Diagnostic, isRecord } from "@cuecard/core";
import { findWorktree, realPath, stampOf } from "@cuecard/files";
import { BUILT_IN_PLUGINS } from "../plugins/built-in-names.ts";
import { type Described, describePlugin } from "../plugins/describe-plugin.ts";
import type { PluginSources } from "../plugins/load-plugin.ts";
import { locateModule } from "../plugins/locate-plugin.ts";
import { type CompiledBlock, type CompiledConfig, type ConfigTool, emptyConfig, idOfName } from "./compiled-config.ts";
import { CONFIG_FILE, LOCAL_CONFIG_FILE } from "./file-names.ts";
import { configDiagnostic, diagnoseIssues, type Locate } from "./issues.ts";
import { findBlockLayer, type RawConfig } from "./merge-layers.ts";
import { blockSchema, budgetSchema, configSchema, toolSchema } from "./schema.ts";

export interface Compiled {
  /** As much of the config as is valid. */
  config: CompiledConfig;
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
  const given = isRecord(value) ? value : {};
  if (given.enabled === false) return { config: { ...emptyConfig(false), problems: mistakes }, mistakes };

  const config = emptyConfig(true);
  config.budget = budgetSchema.safeParse(given.budget).data ?? config.budget;
  config.blocks = validBlocks(given.blocks, mistakes, raw, root);
  config.tools = validTools(given.tools);
  config.files = [CONFIG_FILE, LOCAL_CONFIG_FILE].map((name) => join(root, name));
  config.resident = given.resident !== false;
  const missingHosts = addHosts(config, given.hosts, root, locate);
  const listed = Object.entries(isRecord(given.plugins) ? given.plugins : {}).filter(
    ([, options]) => options !== false,
  );
  const described = await Promise.all(
    listed.map(([specifier, options]) =>
      describePlugin(specifier, isRecord(options) ? options : {}, root, sources, locate),
    ),
  );
  for (const each of described.toSorted((a, b) => rank(a) - rank(b))) {
    mistakes.push(...each.mistakes);
    addPlugin(config, each, locate);
    if (each.entry.failure && knownGuards.includes(each.entry.specifier)) each.entry.hooks = ["guard"];
  }
  const failures = config.plugins.flatMap((entry) => entry.failure ?? []);
  config.problems = [...new Set([...mistakes, ...failures, ...missingHosts])];
  return { config, mistakes };
}

function rank({ entry }: Described): number {
  const index = entry.kind === "given" ? BUILT_IN_PLUGINS.indexOf(entry.name) : -1;
  return index < 0 ? BUILT_IN_PLUGINS.length : index;
}

function validBlocks(
  given: unknown,
  mistakes: Diagnostic[],
  { locate, layers }: RawConfig,
  root: string,
): CompiledBlock[] {
  const blocks = new Map<string, CompiledBlock>();
  for (const [index, each] of (Array.isArray(given) ? given : []).entries()) {
    const block = blockSchema.safeParse(each).data;
    if (!block) continue;
    const layer = findBlockLayer(layers, each);
    const isConfined = layer && !layer.isUsersWord && block.file !== undefined;
    const limit = isConfined && { confinedTo: [findWorktree(root)?.root ?? root, realPath(dirname(layer.path))] };
    if (!blocks.has(idOfName(block.name))) blocks.set(idOfName(block.name), { ...block, ...limit });
    else {
      const problem = `Another block is named ${block.name}`;
      mistakes.push(configDiagnostic("config_invalid", ["blocks", index, "name"], problem, "Rename one.", locate));
    }
  }
  return [...blocks.values()];
}

function validTools(given: unknown): Record<string, ConfigTool> {
  const tools = Object.entries(isRecord(given) ? given : {}).flatMap(([name, value]) => {
    const tool = toolSchema.safeParse(value).data;
    return tool === undefined ? [] : [[name, typeof tool === "string" ? { writes: tool } : tool] as const];
  });
  return Object.fromEntries(tools);
}

/** `config` and `inject` are the sources of the blocks that come from no plugin. */
const RESERVED_NAMES = ["config", "inject"];

function addPlugin(config: CompiledConfig, { entry, commands, stamps }: Described, locate: Locate): void {
  const name = entry.name.toLowerCase();
  const rival = config.plugins.find((other) => !other.failure && other.name.toLowerCase() === name);
  if (!entry.failure && (rival || RESERVED_NAMES.includes(name))) {
    const problem = `Its name, ${entry.name}, is taken by ${rival?.specifier ?? "cuecard itself"}`;
    const fix = "Remove one of the two from the config, or rename the plugin.";
    entry.failure = configDiagnostic("plugin_name_clash", ["plugins", entry.specifier], problem, fix, locate);
    entry.hooks = [];
  }
  config.plugins.push(entry);
  Object.assign(config.watched, stamps);
  for (const { path, access, effect, subcommandEffects, toolName } of entry.failure ? [] : commands) {
    const optional = {
      ...(effect && { effect }),
      ...(subcommandEffects && { subcommandEffects }),
      ...(toolName && { toolName }),
    };
    config.commands.push({ path, access, ...optional });
  }
}

/** Finds the module of each host that the config adds, and gives a problem for each that is missing. */
function addHosts(config: CompiledConfig, listed: unknown, root: string, locate: Locate): Diagnostic[] {
  const specifiers = isRecord(listed) ? Object.keys(listed).filter((key) => listed[key] !== false) : [listed].flat();
  const problems: Diagnostic[] = [];
  for (const [index, specifier] of specifiers.entries()) {
    if (typeof specifier !== "string") continue;
    const path = locateModule(specifier, root)?.path;
    const stamp = path ? stampOf(path) : "";
    if (path) config.watched[path] = stamp;
    if (path && stamp) config.hosts.push({ specifier, path });
    else {
      const place = ["hosts", isRecord(listed) ? specifier : index];
      const fix = "Install the package, or correct the path.";
      problems.push(configDiagnostic("host_invalid", place, `${specifier} was not found`, fix, locate));
    }
  }
  return problems;
}
