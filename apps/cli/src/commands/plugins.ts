import { oneLine } from "@cuecard/core";
import { configMissing, findRoot } from "@cuecard/runtime";
import { readConfig } from "@cuecard/runtime/config-files";
import { recordOf, turnedOn } from "../choosing/config-edits.ts";
import { type Cost, loadTimes, measureCost } from "../choosing/plugin-cost.ts";
import { type PluginSummary, summaryOf } from "../choosing/plugin-summary.ts";
import { type CliCommand, requireProject } from "../cli-command.ts";
import { columns, visible } from "../output.ts";

interface Row extends PluginSummary, Partial<Cost> {
  description?: string;
  options?: unknown;
  /** The code of the diagnostic that says why it does not run. */
  failure?: string;
}

const command: CliCommand = {
  path: ["plugins"],
  category: "Plugins",
  description: "List the plugins that are on, with what each adds to a conversation's start.",
  examples: [["See which plugins are on", "cuecard plugins"]],
  empty: { plugins: [], off: [] },
  async run(_input, invocation) {
    const root = findRoot(invocation.cwd, invocation.env);
    if (root === undefined) throw configMissing(invocation.cwd);
    const config = recordOf(readConfig(root, invocation.env).value);
    const on = config.enabled === false ? [] : turnedOn(recordOf(config.plugins));
    const loadMs = await loadTimes(root, invocation.runtime.sources, on);
    const project = await requireProject(invocation);
    const compiled = await project.loadConfig({ dryRun: true, retry: true });

    const plugins: Row[] = [];
    for (const entry of compiled.plugins) {
      const { description, options, failure, specifier } = entry;
      const outcome = failure
        ? { failure: failure.code }
        : { options, ...(await measureCost(project, compiled, entry, loadMs.get(specifier) ?? 0)) };
      plugins.push({ ...summaryOf(entry, invocation.version), ...(description && { description }), ...outcome });
    }
    const off = Object.keys(project.sources.given).filter((name) => !plugins.some((row) => row.specifier === name));
    const lines = [
      plugins.length > 0
        ? table(plugins)
        : `No plugin is on${compiled.enabled ? "" : ": the config says enabled: false"}.`,
      ...(off.length > 0 ? [`Off: ${off.join(", ")}. Turn one on with: cuecard add NAME`] : []),
    ];
    return { data: { plugins, off }, text: lines.join("\n\n"), status: compiled.problems, exitCode: 0 };
  },
};

export default command;

function table(plugins: Row[]): string {
  const rows = plugins.map(({ name, specifier, source, version = "-", options, failure, tokens, milliseconds }) => [
    name,
    source === "built-in" ? source : specifier,
    version,
    milliseconds === undefined ? "-" : `${milliseconds.toFixed(1)} ms`,
    String(tokens ?? "-"),
    failure ? `does not run (${failure})` : optionsText(options),
  ]);
  return visible(columns([["name", "source", "version", "time", "tokens", "options"], ...rows]));
}

function optionsText(options: unknown): string {
  const pairs = Object.entries(recordOf(options));
  return oneLine(pairs.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(", "), 100);
}
