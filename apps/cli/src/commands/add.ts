import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DiagnosticError, shellQuote } from "@cuecard/core";
import type { Config } from "@cuecard/engine";
import { LOCAL_CONFIG_FILE, type PluginEntry } from "@cuecard/runtime";
import { PACKAGES_DIRECTORY } from "@cuecard/runtime/config-files";
import { shadowedCommands } from "../catalogue.ts";
import { afterChange } from "../choosing/after-change.ts";
import {
  type Listed,
  listedIn,
  listedPlugins,
  listPlugin,
  prepareLocalConfig,
  recordOf,
  sharedConfigFile,
} from "../choosing/config-edits.ts";
import { installPackage } from "../choosing/install-package.ts";
import { packageHome } from "../choosing/package-manager.ts";
import { parseOption } from "../choosing/parse-option.ts";
import { summaryOf } from "../choosing/plugin-summary.ts";
import { wantedPlugin } from "../choosing/wanted-plugin.ts";
import { type CliCommand, type Invocation, requireProject } from "../cli-command.ts";
import { Edits } from "../install/edits.ts";

const command: CliCommand = {
  path: ["add"],
  category: "Plugins",
  description: "Turn a plugin on, installing it if it is missing.",
  arguments: [
    {
      name: "plugin",
      required: true,
      description: "A built-in, a package, a tarball, a git URL, a directory or a file.",
    },
    {
      name: "option",
      placeholder: "KEY=VALUE",
      flag: true,
      many: true,
      description: "One of its options; may be repeated. It replaces the value that the config has.",
    },
  ],
  examples: [
    ["Turn a built-in plugin on", "cuecard add spec-pointer --option gate=once"],
    ["Set a list", `cuecard add protected-paths --option 'paths=[".env*", "*.pem"]'`],
    ["Install a packed plugin", "cuecard add ../cuecard-plugin-jira-1.0.0.tgz"],
    ["Use a file of your own", "cuecard add ./tools/freeze.mjs"],
  ],
  empty: { files: [] },
  async run(input, invocation) {
    const project = await requireProject(invocation);
    const { root } = project;
    const word = String(input.plugin);
    const options = Object.fromEntries((input.option as string[]).map(parseOption));
    const listed = listedPlugins(root);
    const wanted = wantedPlugin(word, invocation.cwd, project);

    if (wanted.install) invocation.output.progress(`Installing ${word}…`);
    const knownName = wanted.specifier?.match(/^(@[^/]+\/)?[^/]+/)?.[0];
    const installed = wanted.install ? installPackage(await packageHome(root), wanted.install, knownName) : undefined;
    const specifier = wanted.specifier ?? installed?.name ?? word;
    const edits = new Edits(root);
    let entry: PluginEntry;
    try {
      const plugins = { ...listed, [specifier]: { ...recordOf(listed[specifier]), ...options } };
      entry = await triedOut(invocation, root, plugins, specifier, word);
      if (!existsSync(join(root, sharedConfigFile(root)))) prepareLocalConfig(edits, root);
      listPlugin(edits, sharedConfigFile(root), specifier, options);
      edits.apply();
    } catch (error) {
      installed?.undo();
      throw error;
    }

    const status = await afterChange(invocation, installed && specifier);
    status.push(...(await shadowedCommands(invocation, project)));
    if (listedIn(edits, LOCAL_CONFIG_FILE)[specifier] === false) {
      const message = `${LOCAL_CONFIG_FILE} keeps ${specifier} off for you.`;
      status.push({ severity: "warning", code: "plugin_off", message, fix: "Delete its line there." });
    }
    const plugin = summaryOf(entry, invocation.version);
    const news = edits.touched.length > 0 || installed ? "is on" : "was on already";
    const text = [
      `${plugin.name} ${news}. See what an agent is told with: cuecard preview`,
      ...(project.config.anchor === "user"
        ? [`It is listed in ${LOCAL_CONFIG_FILE}, so it is on in this clone alone.`]
        : []),
      ...replacedLines(recordOf(listed[specifier]), options),
      ...(installed?.isAside
        ? [`Git ignores ${PACKAGES_DIRECTORY}, so each clone runs: cuecard add ${shellQuote(word)}`]
        : []),
    ].join("\n");
    return { data: { plugin, installed: installed !== undefined, files: edits.touched }, text, status, exitCode: 0 };
  },
};

export default command;

/** An option replaces a whole list, so the user is shown what has left the config. */
function replacedLines(before: Record<string, unknown>, options: Record<string, unknown>): string[] {
  return Object.entries(before)
    .filter(([key, was]) => Object.hasOwn(options, key) && !isDeepStrictEqual(options[key], was))
    .map(([key, was]) => `Its ${key} was: ${JSON.stringify(was)}`);
}

/** Loads the plugin beside those that are on, and throws what keeps it from running. */
async function triedOut(invocation: Invocation, root: string, plugins: Listed, specifier: string, word: string) {
  const { config: compiled } = await invocation.runtime.openWith(root, { plugins } as Config, { env: invocation.env });
  const entry = compiled.plugins.find((each) => each.specifier === specifier) as PluginEntry;
  const rival = compiled.plugins.find(
    ({ name, failure }) => name === entry.name && failure?.code === "plugin_name_clash",
  );
  const failure = entry.failure ?? rival?.failure;
  if (!failure) return entry;
  const fixes: Record<string, string> = {
    plugin_options_invalid: `${failure.fix} Options are given as: cuecard add ${shellQuote(word)} --option KEY=VALUE, or 'KEY=["a","b"]' for a list`,
    plugin_load_failed: "Mend it, or use another version.",
    plugin_not_found: "Build it, or check that its package.json exports the plugin.",
  };
  // The config has no such entry to point at.
  const message = `${failure.message.replace(/^plugins\./, "")} The config was left as it was.`;
  throw new DiagnosticError({ ...failure, message, fix: fixes[failure.code] ?? failure.fix ?? "" });
}
