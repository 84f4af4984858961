import { pathToFileURL } from "node:url";
import { DiagnosticError, hashText, isRecord, type MaybePromise, type Plugin, type Schema } from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import { HOOK_NAMES, type PluginEntry, type PluginOrigin } from "../config/compiled-config.ts";
import { withDeadline } from "./deadline.ts";

/** How plugins' code is reached. */
export interface PluginSources {
  /** The modules of built-in plugins, and of those passed as values, by their name in config. */
  given: Record<string, () => Promise<unknown>>;
  /** Others' plugins inside a built file, by their name in config. `importModule` gives each as `bundled:NAME`. */
  bundled?: Record<string, Pick<PluginOrigin, "kind" | "version">> | undefined;
  importModule(url: string): Promise<unknown>;
  /** Wraps each call into a package or file plugin, to keep what it prints from a host in the same process. */
  isolate?<T>(call: () => T): T;
}

/** Loading reads many files, so on a busy machine it needs longer than a hook does. */
const LOAD_LIMIT_MS = 4000;

/** Runs a plugin's code under a time limit. */
export async function callPlugin<T>(
  origin: PluginOrigin,
  sources: PluginSources,
  work: () => MaybePromise<T>,
  limitMs: number,
): Promise<T> {
  if (origin.kind === "given") return withDeadline(work, limitMs);
  const { interruptible } = await import("./interruptible.ts");
  const { isolate = (call) => call() } = sources;
  return withDeadline(() => isolate(() => interruptible(work, limitMs)), limitMs);
}

/** Built-in, package and file plugins all come through here. */
export async function importPlugin(origin: PluginOrigin, sources: PluginSources): Promise<Plugin> {
  const { specifier, path } = origin;
  if (path === undefined && !sources.bundled?.[specifier]) return pluginOf(await sources.given[specifier]?.());
  const load = (): Promise<unknown> =>
    path ? importFresh(path, sources) : sources.importModule(`bundled:${specifier}`);
  return pluginOf(await callPlugin(origin, sources, load, LOAD_LIMIT_MS));
}

/** Imports a file as it is now. A process that stays up keeps modules by URL, and would never see an edit. */
export function importFresh(path: string, sources: Pick<PluginSources, "importModule">): Promise<unknown> {
  return sources.importModule(`${pathToFileURL(path).href}?${hashText(stampOf(path))}`);
}

export async function loadSchema(plugin: Plugin): Promise<Schema<unknown> | undefined> {
  const { options } = plugin;
  // An ArkType schema is itself a function.
  return typeof options === "function" && !("~standard" in options) ? options() : (options as Schema<unknown>);
}

/** A plugin with its validated options. */
export async function loadPlugin(entry: PluginEntry, sources: PluginSources): Promise<[Plugin, unknown]> {
  const plugin = await importPlugin(entry, sources);
  if (!entry.revalidate) return [plugin, entry.options];
  const result = await (await loadSchema(plugin))?.["~standard"].validate(entry.options);
  if (!result || result.issues) throw new Error("its options are no longer valid");
  return [plugin, result.value];
}

function pluginOf(module: unknown): Plugin {
  let plugin = module;
  // CommonJS made from an ES module has its default export one level further down.
  for (let depth = 0; depth < 2 && isRecord(plugin) && plugin.default !== undefined; depth++) plugin = plugin.default;
  const refuse = (code: string, message: string, fix: string): never => {
    throw new DiagnosticError({ code, message, fix });
  };
  const shapeFix =
    'Export a plugin as the default: export default { name: "my-plugin", apiVersion: 1, blocks() { … } }';
  if (!isRecord(plugin) || typeof plugin.name !== "string") {
    return refuse("plugin_invalid", "It is not a plugin: its default export is not an object with a name", shapeFix);
  }
  if (plugin.apiVersion !== 1) {
    const message = `It has apiVersion ${String(plugin.apiVersion)}, and this cuecard runs apiVersion 1`;
    return refuse("plugin_api_version", message, "Upgrade cuecard, or use a version of the plugin for apiVersion 1.");
  }
  if (!/^[A-Za-z0-9][\w.-]{0,63}$/.test(plugin.name) || plugin.name in Object.prototype) {
    const fix = "Name it with up to 64 letters, digits, dots, dashes and underscores.";
    return refuse("plugin_invalid", `Its name, ${JSON.stringify(plugin.name)}, cannot be used`, fix);
  }
  const shaped = plugin;
  const wrong = HOOK_NAMES.find((hook) => shaped[hook] !== undefined && typeof shaped[hook] !== "function");
  if (wrong) return refuse("plugin_invalid", `Its ${wrong} is not a function`, shapeFix);
  return plugin as unknown as Plugin;
}
