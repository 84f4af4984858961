import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { DiagnosticError } from "@cuecard/core";
import { isOwnWord } from "../catalogue.ts";
import type { CliCommand, Invocation } from "../cli-command.ts";
import { Edits } from "../install/edits.ts";
import { type PluginNames, pluginFiles } from "../scaffold/plugin-files.ts";

const NAME = /^(?:@[a-z0-9][a-z0-9._-]*\/)?((?:cuecard-plugin-)?([a-z][a-z0-9-]{0,39}))$/;

/** Taken as the source of blocks, or as a word of the command line. */
const RESERVED = ["config", "todo", "plan", "spec", "dispatch", "map", "constructor"];

const command: CliCommand = {
  path: ["new", "plugin"],
  category: "Plugins",
  description: "Start a plugin package: options, a block, a guard, a command and a test.",
  arguments: [{ name: "name", required: true, description: "The name of the package, and of its new directory." }],
  examples: [["Start a plugin called jira", "cuecard new plugin cuecard-plugin-jira"]],
  empty: { files: [] },
  async run(input, invocation) {
    const { folder, ...names } = namesOf(String(input.name), invocation);
    const directory = join(invocation.cwd, folder);
    if (existsSync(directory) && (!statSync(directory).isDirectory() || readdirSync(directory).length > 0)) {
      const message = `${directory} exists and is not empty.`;
      throw new DiagnosticError({ code: "file_exists", message, target: folder, fix: "Choose another name." });
    }
    const files = pluginFiles(dirname(invocation.runtime.installation.hookFile), names);
    const edits = new Edits(invocation.cwd);
    for (const [path, bytes] of files) edits.of(join(folder, path)).after = bytes;
    edits.apply();

    const lines = [
      `Made the plugin ${names.plugin} in ${folder}${sep}. Next:`,
      `  cd ${folder} && npm install && npm test`,
      "Then turn it on in a project, by its path:",
      "  cuecard add PATH",
    ];
    return { data: { ...names, directory: folder, files: edits.touched }, text: lines.join("\n") };
  },
};

export default command;

function namesOf(name: string, invocation: Invocation): PluginNames & { folder: string } {
  const [, folder, plugin] = NAME.exec(name) ?? [];
  if (!folder || !plugin) {
    const fix = "Use up to 40 lower-case letters, digits and dashes, as in cuecard-plugin-jira or @acme/jira.";
    throw new DiagnosticError({ code: "usage", message: `${name} cannot be a plugin package's name.`, fix });
  }
  if (
    RESERVED.includes(plugin) ||
    Object.hasOwn(invocation.runtime.installation.plugins, plugin) ||
    isOwnWord(invocation, plugin)
  ) {
    const message = `The name ${plugin} is taken by one of cuecard's own plugins or commands.`;
    throw new DiagnosticError({ code: "plugin_name_clash", message, fix: "Choose another name." });
  }
  return { package: name, plugin, folder };
}
