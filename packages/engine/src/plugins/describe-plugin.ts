import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { type Command, type Diagnostic, diagnosticOf, nearestName, oneLine, type Plugin } from "@cuecard/core";
import picomatch from "picomatch";
import { HOOK_NAMES, type PluginEntry } from "../config/compiled-config.ts";
import { configDiagnostic, diagnoseIssues, type Locate } from "../config/issues.ts";
import { checkEventKind } from "../event-kinds.ts";
import { BUILT_IN_PLUGINS } from "../plugins/built-in-names.ts";
import { HOOK_LIMIT_MS } from "./deadline.ts";
import { callPlugin, importPlugin, loadSchema, type PluginSources } from "./load-plugin.ts";
import { howToInstall, locatePlugin } from "./locate-plugin.ts";
import { checkedCommands } from "./results.ts";

export interface Described {
  entry: PluginEntry;
  commands: Command[];
  /** What is wrong with how the config names or sets the plugin. */
  mistakes: Diagnostic[];
}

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
  const described: Described = { entry, commands: [], mistakes: [] };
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
  if (origin.path && !existsSync(origin.path)) {
    fail("plugin_not_found", `${origin.path} does not exist`, "Create or build the file, or correct the path.");
    return described;
  }
  try {
    const plugin = await importPlugin(origin, sources);
    const work = (): Promise<void> => inspect(plugin, options, described, locate);
    // Built-ins load their schemas and commands here, which a busy machine must not turn into a failure.
    await (origin.kind === "given" ? work() : callPlugin(origin, sources, work, 2 * HOOK_LIMIT_MS));
  } catch (error) {
    const { code, message, fix } = diagnosticOf(error, "plugin_load_failed");
    const problem = fix ? message : `It cannot be loaded: ${oneLine(message, 300)}`;
    fail(code, problem, fix ?? `Mend or update it, or run: cuecard remove ${specifier}`);
  }
  return described;
}

async function inspect(plugin: Plugin, given: unknown, described: Described, locate: Locate): Promise<void> {
  const { entry } = described;
  entry.name = plugin.name;
  entry.hooks = HOOK_NAMES.filter((hook) => plugin[hook]);
  if (typeof plugin.description === "string") entry.description = plugin.description;

  const schema = await loadSchema(plugin);
  const result = schema ? await schema["~standard"].validate(given) : { value: given, issues: undefined };
  if (result.issues) {
    const validated = { value: given, at: ["plugins", entry.specifier], code: "plugin_options_invalid" };
    described.mistakes = schema ? diagnoseIssues(result.issues, { schema, ...validated }, locate) : [];
    const [first] = described.mistakes;
    if (!first) throw new Error("its schema refused the options and gave no reason");
    entry.failure = first;
    return;
  }
  if (isPlainJson(result.value)) entry.options = result.value;
  else Object.assign(entry, { options: given, revalidate: true });

  const { events, paths } = (typeof plugin.when === "function" ? plugin.when(result.value) : plugin.when) ?? {};
  for (const kind of events ?? []) checkEventKind(kind, "plugin_invalid");
  if (events) entry.events = [...events];
  if (paths) entry.paths = paths.map((glob) => picomatch.makeRe(glob, { dot: true }).source);
  described.commands = checkedCommands((await plugin.commands?.()) ?? []);
}

function isPlainJson(value: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(JSON.stringify(value)), value);
  } catch {
    return false;
  }
}
