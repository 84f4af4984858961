import type { Context, Plugin } from "@cuecard/core";
import type { PluginEntry, PluginOrigin } from "../config/compiled-config.ts";
import type { Locate } from "../config/issues.ts";
import { HOOK_LIMIT_MS, LOAD_LIMIT_MS } from "./deadline.ts";
import type { Inspection } from "./inspect-plugin.ts";
import {
  type CommandDescription,
  type ContextHook,
  callHook,
  callPlugin,
  importPlugin,
  type PluginSources,
  type PluginSummary,
  prepareOptions,
  summarizePlugin,
} from "./load-plugin.ts";
import { checkedCommands } from "./results.ts";

export type PluginFiles = PluginOrigin & Pick<PluginEntry, "imports">;

/** A plugin, wherever its code runs. Call `load` first, then one method at a time, and `close` in any case. */
export interface OpenedPlugin {
  /** With `afresh`, an isolated plugin's modules are loaded again even if none of its files has changed. */
  load(options?: { afresh?: boolean }): Promise<PluginSummary>;
  /** Validates the options as written, and works out what depends on them. */
  inspect(options: unknown, locate: Locate): Promise<Inspection>;
  /** Prepares the options that `call` puts in each hook's context. */
  configure(entry: PluginEntry): Promise<void>;
  call(hook: ContextHook, context: Context<unknown>, limitMs: number): Promise<unknown>;
  listCommands(): Promise<CommandDescription[]>;
  /** The JSON Schema of its options, where its schema library can make one. */
  makeJsonSchema(): Promise<Record<string, unknown> | undefined>;
  /** What has gone wrong outside its hooks since this was last asked. */
  takeFault(): string | undefined;
  close(): void;
}

/** Whether a plugin's hooks run in a process of their own. */
export function isIsolated(origin: PluginOrigin, sources: PluginSources): boolean {
  return origin.kind !== "given" && sources.processFile !== undefined;
}

export async function openPlugin(origin: PluginFiles, sources: PluginSources): Promise<OpenedPlugin> {
  const { processFile, deadline } = sources;
  if (!processFile || !isIsolated(origin, sources)) return new LocalPlugin(origin, sources);
  const { IsolatedPlugin } = await import("./process/isolated-plugin.ts");
  return new IsolatedPlugin(origin, processFile, deadline);
}

/** Loads a plugin for one piece of work. */
export async function withPlugin<T>(
  origin: PluginFiles,
  sources: PluginSources,
  work: (plugin: OpenedPlugin) => Promise<T>,
): Promise<T> {
  const plugin = await openPlugin(origin, sources);
  try {
    await plugin.load();
    return await work(plugin);
  } finally {
    plugin.close();
  }
}

/** A plugin that runs in this process. */
class LocalPlugin implements OpenedPlugin {
  readonly #origin: PluginOrigin;
  readonly #sources: PluginSources;
  #loaded: Plugin | undefined;
  #options: unknown;

  constructor(origin: PluginOrigin, sources: PluginSources) {
    this.#origin = origin;
    this.#sources = sources;
  }

  get #plugin(): Plugin {
    if (!this.#loaded) throw new Error("it is not loaded");
    return this.#loaded;
  }

  async load(): Promise<PluginSummary> {
    this.#loaded = await importPlugin(this.#origin, this.#sources);
    return summarizePlugin(this.#loaded);
  }

  async inspect(options: unknown, locate: Locate): Promise<Inspection> {
    const { inspectPlugin } = await import("./inspect-plugin.ts");
    const work = (): Promise<Inspection> => inspectPlugin(this.#plugin, this.#origin.specifier, options, locate);
    // Built-ins load their schemas and commands here, which a busy machine must not turn into a failure.
    return this.#origin.kind === "given" ? work() : callPlugin(this.#origin, this.#sources, work, LOAD_LIMIT_MS);
  }

  async configure(entry: PluginEntry): Promise<void> {
    this.#options = await prepareOptions(this.#plugin, entry);
  }

  call(hook: ContextHook, context: Context<unknown>, limitMs: number): Promise<unknown> {
    context.options = this.#options;
    return callPlugin(this.#origin, this.#sources, () => callHook(this.#plugin, hook, context), limitMs);
  }

  async listCommands(): Promise<CommandDescription[]> {
    const list = (): unknown => this.#plugin.commands?.();
    return checkedCommands(await callPlugin(this.#origin, this.#sources, list, HOOK_LIMIT_MS));
  }

  async makeJsonSchema(): Promise<Record<string, unknown> | undefined> {
    return (await import("./inspect-plugin.ts")).makeJsonSchema(this.#plugin);
  }

  takeFault(): undefined {
    return undefined;
  }

  close(): void {
    this.#loaded = undefined;
  }
}
