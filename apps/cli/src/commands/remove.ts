import { resolve } from "node:path";
import { type Diagnostic, DiagnosticError, diagnosticOf, isRecord, nearestName } from "@cuecard/core";
import { CONFIG_FILE, LOCAL_CONFIG_FILE, type Project } from "@cuecard/runtime";
import { type Layer, mergeLayers, readInheritedLayers } from "@cuecard/runtime/config-files";
import { afterChange } from "../choosing/after-change.ts";
import {
  type Listed,
  listedPlugins,
  prepareLocalConfig,
  recordOf,
  sharedConfigFile,
  switchPluginOff,
  turnedOn,
  unlistPlugin,
} from "../choosing/config-edits.ts";
import { isDevelopmentDependency } from "../choosing/install-package.ts";
import { manage, packageHome } from "../choosing/package-manager.ts";
import { pathSpecifier } from "../choosing/wanted-plugin.ts";
import { type CliCommand, requireProject } from "../cli-command.ts";
import { Edits } from "../install/edits.ts";

const command: CliCommand = {
  path: ["remove"],
  category: "Plugins",
  description: "Turn a plugin off and uninstall its package. What it has stored is kept.",
  arguments: [{ name: "plugin", required: true, description: "Its name, or what the config calls it." }],
  examples: [["Turn a plugin off", "cuecard remove background-work"]],
  empty: { files: [] },
  async run(input, invocation) {
    const project = await requireProject(invocation);
    const inherited = readInheritedLayers(project.root, invocation.env);
    const listed = { ...listPluginsIn(inherited), ...listedPlugins(project.root) };
    const specifier = await specifierOf(String(input.plugin), invocation.cwd, project, listed);
    const edits = new Edits(project.root);
    for (const file of [CONFIG_FILE, LOCAL_CONFIG_FILE]) unlistPlugin(edits, file, specifier);
    const isInherited = turnedOn(listPluginsIn(inherited)).includes(specifier);
    // Only the user's own word turns off a guard of theirs.
    const isUsers = turnedOn(listPluginsIn(inherited.filter(({ isUsersWord }) => isUsersWord))).includes(specifier);
    const switchFile = isUsers ? LOCAL_CONFIG_FILE : sharedConfigFile(project.root);
    if (isInherited && switchFile === LOCAL_CONFIG_FILE) prepareLocalConfig(edits, project.root);
    if (isInherited) switchPluginOff(edits, switchFile, specifier);
    edits.apply();

    const status: Diagnostic[] = [];
    let uninstalled = false;
    try {
      const isOwnPackage = !isInherited && !Object.hasOwn(project.sources.given, specifier);
      uninstalled = isOwnPackage && (await uninstall(project.root, specifier, listed));
    } catch (error) {
      status.push({ ...diagnosticOf(error, "install_failed"), severity: "warning" });
    }
    status.push(...(await afterChange(invocation)));
    const options = listed[specifier];
    const lines = [
      `${specifier} is off${uninstalled ? ", and its package is uninstalled" : ""}.`,
      ...(isInherited ? [`Another config lists it, so it is set to false in ${switchFile}.`] : []),
      ...(isRecord(options) ? [`Its options were: ${JSON.stringify(options)}`] : []),
    ];
    const removed = { specifier, ...(isRecord(options) && { options }) };
    return {
      data: { plugin: removed, uninstalled, files: edits.touched },
      text: lines.join("\n"),
      status,
      exitCode: 0,
    };
  },
};

export default command;

const listPluginsIn = (layers: Layer[]): Listed => recordOf(recordOf(mergeLayers(layers).value).plugins);

async function specifierOf(word: string, cwd: string, project: Project, listed: Listed): Promise<string> {
  const known = Object.keys(listed);
  const asListed = [word, pathSpecifier(project.root, resolve(cwd, word))].find((each) => known.includes(each));
  if (asListed) return asListed;
  const { plugins } = await project.loadConfig({ dryRun: true });
  const named = plugins.find(({ name, specifier }) => name === word && known.includes(specifier));
  if (named) return named.specifier;
  const nearest = nearestName(word, [...known, ...plugins.map(({ name }) => name)]);
  const fix = nearest ? `Did you mean cuecard remove ${nearest}?` : "See the plugins that are on with: cuecard plugins";
  throw new DiagnosticError({ code: "plugin_not_listed", message: `The config lists no plugin ${word}.`, fix });
}

/** A package stays while the config names another plugin inside it. */
async function uninstall(root: string, name: string, listed: Listed): Promise<boolean> {
  const home = await packageHome(root);
  const isShared = Object.keys(listed).some((specifier) => specifier.startsWith(`${name}/`));
  if (isShared || !isDevelopmentDependency(home, name)) return false;
  manage(home, "uninstall", name);
  return true;
}
