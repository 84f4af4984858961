import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, diagnosticOf, nearestName, oneLine } from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import type { PluginEntry } from "../config/compiled-config.ts";
import { configDiagnostic, type Locate } from "../config/issues.ts";
import { BUILT_IN_PLUGINS } from "../plugins/built-in-names.ts";
import { TimeoutError } from "./deadline.ts";
import type { CommandDescription, PluginSources } from "./load-plugin.ts";
import { howToInstall, locatePlugin } from "./locate-plugin.ts";
import { isIsolated, openPlugin } from "./open-plugin.ts";

export interface Described {
  entry: PluginEntry;
  commands: CommandDescription[];
  /** The stamp of each of its files, taken before the file was loaded. */
  stamps: Record<string, string>;
  /** What is wrong with how the config names or sets the plugin. */
  mistakes: Diagnostic[];
}

/** One event or command may compile the config more than once, and must not wait for the same loop each time. */
const TIMEOUT_MEMORY_MS = 2000;
const recentTimeouts = new Map<string, { error: TimeoutError; entry: PluginEntry }>();

/** Loads a plugin to learn what the usual event needs to know without loading it. Never throws. */
export async function describePlugin(
  specifier: string,
  options: unknown,
  root: string,
  sources: PluginSources,
  locate: Locate,
): Promise<Described> {
  const origin = locatePlugin(specifier, root, sources);
  const entry: PluginEntry = { specifier, kind: "package", ...origin, name: specifier, hooks: [] };
  const described: Described = { entry, commands: [], stamps: {}, mistakes: [] };
  const fail = (code: string, problem: string, fix: string): Diagnostic => {
    entry.failure = configDiagnostic(code, ["plugins", specifier], problem, fix, locate);
    return entry.failure;
  };
  if (!origin) {
    const builtIn = nearestName(specifier, BUILT_IN_PLUGINS);
    const isSlip = builtIn !== undefined && builtIn !== specifier;
    const fix = isSlip ? `Did you mean ${builtIn}?` : howToInstall(specifier, sources);
    const failure = fail("plugin_not_found", "No such plugin is built in or installed", fix);
    // A misspelt built-in must not turn its guard off.
    return { ...described, mistakes: isSlip ? [failure] : [] };
  }
  if (origin.path) {
    const { findImports } = await import("./find-imports.ts");
    addStamps(described, origin.directory ? [origin.path, join(origin.directory, "package.json")] : [origin.path]);
    addImports(described, await findImports(origin.path));
  }
  if (origin.path && !existsSync(origin.path)) {
    fail("plugin_not_found", `${origin.path} does not exist`, "Create or build the file, or correct the path.");
    return described;
  }
  try {
    await inspectUnlessSlow(described, options, sources, locate);
  } catch (error) {
    const { code, message, fix } = diagnosticOf(error, "plugin_load_failed");
    const problem = fix ? message : `It cannot be loaded: ${oneLine(message, 300)}`;
    fail(code, problem, fix ?? `Mend or update it, or run: cuecard remove ${specifier}`);
  }
  return described;
}

async function inspectUnlessSlow(
  described: Described,
  options: unknown,
  sources: PluginSources,
  locate: Locate,
): Promise<void> {
  const { entry, stamps } = described;
  // The library's options need not be JSON, and nothing waits on it with a time limit.
  const key = isIsolated(entry, sources) ? JSON.stringify([entry.specifier, stamps, options]) : undefined;
  const recent = key ? recentTimeouts.get(key) : undefined;
  if (recent) {
    Object.assign(entry, recent.entry);
    throw recent.error;
  }
  try {
    await inspect(described, options, sources, locate);
  } catch (error) {
    if (key && error instanceof TimeoutError) {
      recentTimeouts.set(key, { error, entry: { ...entry } });
      setTimeout(() => recentTimeouts.delete(key), TIMEOUT_MEMORY_MS).unref();
    }
    throw error;
  }
}

async function inspect(described: Described, options: unknown, sources: PluginSources, locate: Locate): Promise<void> {
  const { entry } = described;
  const plugin = await openPlugin(entry, sources);
  try {
    // Its hooks are noted first, so that a guard whose options cannot be validated still fails closed.
    Object.assign(entry, await plugin.load({ afresh: true }));
    const { settings, commands, mistakes, loadedFiles = [] } = await plugin.inspect(options, locate);
    Object.assign(entry, settings, mistakes[0] && { failure: mistakes[0] });
    Object.assign(described, { commands, mistakes });
    if (entry.path) addImports(described, loadedFiles);
  } finally {
    plugin.close();
  }
}

function addImports(described: Described, paths: string[]): void {
  const { entry } = described;
  const imports = new Set([...(entry.imports ?? []), ...paths.filter((path) => path !== entry.path)]);
  if (imports.size > 0) entry.imports = [...imports].sort();
  addStamps(described, paths);
}

function addStamps({ stamps }: Described, paths: string[]): void {
  for (const path of paths) stamps[path] ??= stampOf(path);
}
