import { pathToFileURL } from "node:url";
import {
  type Action,
  type Command,
  type Context,
  DiagnosticError,
  hashText,
  isRecord,
  type MaybePromise,
  type Plugin,
  type Schema,
} from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import { HOOK_NAMES, type HookName, type PluginEntry, type PluginOrigin } from "../config/compiled-config.ts";
import { LOAD_LIMIT_MS, withDeadline } from "./deadline.ts";

/** How plugins' code is reached. */
export interface PluginSources {
  /** The modules of built-in plugins, and of those passed as values, by their name in config. */
  given: Record<string, () => Promise<unknown>>;
  /** Others' plugins inside a built file, by their name in config. `importModule` gives each as `bundled:NAME`. */
  bundled?: Record<string, Pick<PluginOrigin, "kind" | "version">> | undefined;
  importModule(url: string): Promise<unknown>;
  /** The script that serves a plugin in a process of its own. Without it, every plugin runs in this process. */
  processFile?: string;
  /** The time, in milliseconds since the epoch, past which the event at hand does not wait for such a process. */
  deadline?: number;
  /** Wraps the loading of others' code into this process, to keep what it prints from a host that shares it. */
  isolate?<T>(call: () => T): T;
}

/** The hooks that are given a context. */
export type ContextHook = Exclude<HookName, "commands">;

/** What a plugin's module says of it, whatever its options. */
export type PluginSummary = Pick<PluginEntry, "name" | "description" | "hooks">;

export type CommandDescription = Omit<Command, "run">;

/** Runs a plugin's code in this process, under a time limit. */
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

/** Imports a plugin into this process. */
export async function importPlugin(origin: PluginOrigin, sources: PluginSources): Promise<Plugin> {
  if (origin.kind === "given") return checkPlugin(await sources.given[origin.specifier]?.());
  return checkPlugin(await callPlugin(origin, sources, () => importOthersModule(origin, sources), LOAD_LIMIT_MS));
}

/** Imports the module of a package or file plugin. One with no path is inside a built file. */
export function importOthersModule(
  { specifier, path }: PluginOrigin,
  sources: Pick<PluginSources, "importModule">,
): Promise<unknown> {
  return path ? importFresh(path, sources) : sources.importModule(`bundled:${specifier}`);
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

/** The options that a plugin's hooks and commands are given. */
export async function prepareOptions(
  plugin: Plugin,
  entry: Pick<PluginEntry, "options" | "revalidate">,
): Promise<unknown> {
  if (!entry.revalidate) return entry.options;
  const result = await (await loadSchema(plugin))?.["~standard"].validate(entry.options);
  if (!result || result.issues) throw new Error("its options are no longer valid");
  return result.value;
}

export function summarizePlugin(plugin: Plugin): PluginSummary {
  const { name, description } = plugin;
  const hooks = HOOK_NAMES.filter((hook) => plugin[hook]);
  return { name, hooks, ...(typeof description === "string" && { description }) };
}

export function callHook(plugin: Plugin, hook: ContextHook, context: Context<unknown>): unknown {
  return hook === "guard" ? plugin.guard?.(context.event.action as Action, context) : plugin[hook]?.(context);
}

/** The plugin that a module exports. Throws a `DiagnosticError` if it exports none. */
export function checkPlugin(module: unknown): Plugin {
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
