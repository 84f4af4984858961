import { isDeepStrictEqual } from "node:util";
import type { Diagnostic, Plugin } from "@cuecard/core";
import picomatch from "picomatch";
import type { PluginEntry } from "../config/compiled-config.ts";
import { diagnoseIssues, jsonSchemaOf, type Locate } from "../config/issues.ts";
import { checkEventKind } from "../event-kinds.ts";
import { type CommandDescription, loadSchema } from "./load-plugin.ts";
import { checkedCommands } from "./results.ts";

/** What a plugin makes of its options. It is plain data, so that it can come from another process. */
export interface Inspection {
  settings: Pick<PluginEntry, "options" | "revalidate" | "events" | "paths" | "secrets">;
  commands: CommandDescription[];
  /** What is wrong with the options. With any, there are no settings and no commands. */
  mistakes: Diagnostic[];
  /** The files outside node_modules that an isolated plugin has really loaded. */
  loadedFiles?: string[];
}

export async function inspectPlugin(
  plugin: Plugin,
  specifier: string,
  given: unknown,
  locate: Locate,
): Promise<Inspection> {
  const schema = await loadSchema(plugin);
  const result = schema ? await schema["~standard"].validate(given) : { value: given, issues: undefined };
  if (result.issues) {
    const validated = { value: given, at: ["plugins", specifier], code: "plugin_options_invalid" };
    const mistakes = schema ? diagnoseIssues(result.issues, { schema, ...validated }, locate) : [];
    if (mistakes.length === 0) throw new Error("its schema refused the options and gave no reason");
    return { settings: {}, commands: [], mistakes };
  }
  const options = result.value;
  const settings: Inspection["settings"] = isPlainJson(options) ? { options } : { options: given, revalidate: true };

  const { events, paths, secrets } = (typeof plugin.when === "function" ? plugin.when(options) : plugin.when) ?? {};
  for (const kind of events ?? []) checkEventKind(kind, "plugin_invalid");
  if (events) settings.events = [...events];
  if (paths) settings.paths = paths.map(compileGlob);
  if (secrets?.length) settings.secrets = secrets.map(compileGlob);
  return { settings, commands: checkedCommands((await plugin.commands?.(options)) ?? []), mistakes: [] };
}

function compileGlob(glob: string): string {
  return picomatch.makeRe(glob, { dot: true }).source;
}

export async function makeJsonSchema(plugin: Plugin): Promise<Record<string, unknown> | undefined> {
  const schema = await loadSchema(plugin);
  return schema && jsonSchemaOf(schema);
}

function isPlainJson(value: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(JSON.stringify(value)), value);
  } catch {
    return false;
  }
}
