import { type Diagnostic, type Environment, hashText, isRecord } from "@cuecard/core";
import type { PluginSources } from "../plugins/load-plugin.ts";
import { compileConfig } from "./compile-config.ts";
import { type CompiledConfig, type Config, emptyConfig } from "./compiled-config.ts";
import { type Anchor, CONFIG_FILE, LOCAL_CONFIG_FILE } from "./file-names.ts";
import { type ConfigFile, findAnchor } from "./find-config.ts";
import { type LastGood, parseLastGood, renderLastGood } from "./last-good.ts";
import { mergeLayers } from "./merge-layers.ts";
import { type Layer, readLayers } from "./read-layers.ts";
import { compileLayers } from "./user-guards.ts";
import { withholdCode } from "./withhold-code.ts";

export interface CompileRequest {
  root: string;
  files: ConfigFile[];
  env: Environment;
  sources: PluginSources;
  /** Whether the repository's own plugin code may run. */
  isTrusted: boolean;
  /** The stored text of the last config with this anchor that had no mistake. */
  readLastGood(anchor: Anchor): string | undefined;
}

export async function compileValue(value: Config, root: string, sources: PluginSources): Promise<CompiledConfig> {
  const raw = { value, locate: () => undefined, problems: [], layers: [] };
  return withRevision((await compileConfig(raw, root, sources, [])).config);
}

/** Compiles the config files, or the last good config while they have a mistake. A good one comes with a text to keep. */
export async function compileFiles(request: CompileRequest): Promise<{ config: CompiledConfig; lastGood?: string }> {
  const { root, files, env } = request;
  const anchor = findAnchor(files);
  if (anchor === "none") return { config: { ...emptyConfig(false), anchor } };
  const { layers, stamps, problems } = readLayers(root, files, env);
  const earlier = parseLastGood(request.readLastGood(anchor), root);
  const asWritten = await compile(request, layers, earlier);
  const mistakes = [...problems, ...asWritten.mistakes];

  let { config } = asWritten;
  config.problems.unshift(...problems);
  if (mistakes.length > 0 && config.enabled && earlier) {
    config = (await compile(request, earlier.layers, earlier)).config;
    const message = "The last good config stays in force until this is mended.";
    config.problems.unshift(...mistakes, { severity: "info", code: "config_last_good", message });
  } else if (config.enabled) markUnknownGuards(config, mistakes, layers);
  config.anchor = anchor;
  config.files = [...new Set([...Object.keys(stamps), ...config.files])];
  config.watched = { ...asWritten.config.watched, ...config.watched, ...stamps };
  return { config: withRevision(config), ...(mistakes.length === 0 && { lastGood: renderLastGood(layers, config) }) };
}

/** The config that a conversation had before its file was taken away, as by `git stash -u`. */
export async function compileVanished(request: CompileRequest, anchor: Anchor): Promise<CompiledConfig | undefined> {
  const earlier = parseLastGood(request.readLastGood(anchor), request.root);
  if (!earlier) return undefined;
  const { config } = await compile(request, earlier.layers, earlier);
  const file = anchor === "user" ? "Your own config" : anchor === "local" ? LOCAL_CONFIG_FILE : CONFIG_FILE;
  const message = `${file} is gone. This conversation keeps its guards and blocks, and a new one will not have them.`;
  config.problems.unshift({
    severity: "warning",
    code: "config_vanished",
    message,
    fix: "Put the file back to keep them.",
  });
  return withRevision({ ...config, anchor });
}

async function compile(request: CompileRequest, given: Layer[], earlier: LastGood | undefined) {
  const { root, sources, isTrusted } = request;
  const { layers, warnings } = withholdCode(given, isTrusted);
  const compiled = await compileLayers(layers, root, sources, earlier?.guards ?? []);
  if (compiled.config.enabled) compiled.config.problems.push(...warnings);
  return compiled;
}

/** With no last good config to go by, a mistake that may hide a guard makes every write ask. */
function markUnknownGuards(config: CompiledConfig, mistakes: Diagnostic[], layers: Layer[]): void {
  const { value, problems } = mergeLayers(layers);
  const hasPlugins = isRecord(value) && isRecord(value.plugins);
  const hidesPlugins = ({ code, target = "" }: Diagnostic): boolean =>
    code === "plugin_not_found" || (code === "config_invalid" && !hasPlugins && /^(plugin|$)/i.test(target));
  const mistake = problems[0] ?? mistakes.find(hidesPlugins);
  if (mistake) config.unknownGuards = mistake.message;
}

function withRevision(config: CompiledConfig): CompiledConfig {
  return { ...config, revision: hashText(JSON.stringify(config)) };
}
