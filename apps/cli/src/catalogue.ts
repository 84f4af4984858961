import { type Command, type Diagnostic, DiagnosticError, nearestName } from "@cuecard/core";
import type { BoundCommand } from "@cuecard/engine";
import { bindCommands, configMissing, importPlugin, type Project } from "@cuecard/engine/internal";
import { HOSTS } from "@cuecard/hosts";
import { type CliCommand, callerOf, findProject, type Invocation } from "./cli-command.ts";
import { INSTALLED_COMMANDS } from "./installed-commands.ts";
import { printable, unlessStalled } from "./plugin-result.ts";

/** The CLI's own commands, each loaded only when it is asked for. */
const OWN_COMMANDS: Record<string, () => Promise<{ default: CliCommand }>> = {
  ...INSTALLED_COMMANDS,
  doctor: () => import("./commands/doctor.ts"),
  preview: () => import("./commands/preview.ts"),
  explain: () => import("./commands/explain.ts"),
  log: () => import("./commands/log.ts"),
  inject: () => import("./commands/inject.ts"),
  allow: () => import("./commands/allow.ts"),
  plugins: () => import("./commands/plugins.ts"),
  mcp: () => import("./commands/mcp.ts"),
};

/** This built-in's commands work in any OpenSpec project, whatever the config says. */
const ALWAYS_ON = "openspec";

/** Whether a command line that begins with `word` never reaches the chosen plugins. */
export const isOwnWord = (word = ""): boolean =>
  word === "help" || word === ALWAYS_ON || Object.hasOwn(OWN_COMMANDS, word);

const startsWith = (words: string[], path: string[]): boolean => path.every((word, index) => words[index] === word);

/** The command with the longest path that `words` begin with. */
export function commandFor<C extends { path: string[] }>(commands: C[], words: string[]): C | undefined {
  return commands.filter(({ path }) => startsWith(words, path)).sort((a, b) => b.path.length - a.path.length)[0];
}

export async function ownCommand(word = ""): Promise<CliCommand | undefined> {
  return Object.hasOwn(OWN_COMMANDS, word) ? (await OWN_COMMANDS[word]?.())?.default : undefined;
}

/** The commands that begin with `word`; with none, all that can run here. */
export async function availableCommands(invocation: Invocation, word?: string): Promise<CliCommand[]> {
  const own = await ownCommand(word);
  if (own) return [own];
  if (word === ALWAYS_ON) return alwaysOn(invocation);
  const project = findProject(invocation);
  const bound = project
    ? await bindCommands(project, await project.setup({ retry: true, dryRun: word === undefined }))
    : [];
  const chosen = bound.filter(({ path }) => !isOwnWord(path[0])).map(served);
  if (word !== undefined) return chosen.filter(({ path }) => path[0] === word);
  const all = await Promise.all(Object.values(OWN_COMMANDS).map(async (load) => (await load()).default));
  return [...all, ...chosen, ...(await alwaysOn(invocation))];
}

/** A warning for each plugin's command that the command line cannot reach. */
export async function shadowedCommands(project: Project): Promise<Diagnostic[]> {
  const commands = await bindCommands(project, await project.setup({ dryRun: true }));
  return commands.flatMap(({ path, plugin }) => {
    const owner = isOwnWord(path[0]) ? "cuecard itself" : commandFor(commands, path)?.plugin;
    if (owner === plugin || plugin === ALWAYS_ON) return [];
    const message = `${plugin}'s command ${path.join(" ")} cannot be run, since ${owner} has taken that name.`;
    return { severity: "warning", code: "plugin_name_clash", message, fix: "Give the command another path." };
  });
}

function served(command: BoundCommand): CliCommand {
  return {
    ...command,
    category: `Plugin ${command.plugin}`,
    run: async (input, invocation) =>
      printable(await unlessStalled(command.run(input, callerOf(invocation)), command.plugin), command.plugin),
  };
}

async function builtInCommands({ installation }: Invocation, name: string): Promise<Command[]> {
  if (!Object.hasOwn(installation.plugins, name)) return [];
  const sources = { given: installation.plugins, importModule: installation.importModule };
  return (await (await importPlugin({ specifier: name, kind: "given" }, sources)).commands?.()) ?? [];
}

async function alwaysOn(invocation: Invocation): Promise<CliCommand[]> {
  const outside = {
    options: {},
    root: invocation.cwd,
    env: process.env,
    hosts: [...HOSTS],
    ownPaths: () => [],
    log: () => undefined,
  };
  const transact = (): never => {
    throw configMissing(invocation.cwd);
  };
  return (await builtInCommands(invocation, ALWAYS_ON)).map((command) => ({
    ...command,
    category: `Plugin ${ALWAYS_ON}`,
    run: async (input) => command.run(input, { ...outside, transact, ...callerOf(invocation) }),
  }));
}

/** Why `words` name no command that can run here, and the empty shape of the one that was meant. */
export async function whyUnavailable(
  invocation: Invocation,
  words: string[],
): Promise<{ error: Error; empty?: object }> {
  for (const name of Object.keys(invocation.installation.plugins)) {
    const commands = await builtInCommands(invocation, name);
    const meant = commandFor(commands, words) ?? commands.find(({ path }) => path[0] === words[0]);
    if (meant) return { error: await whyOff(invocation, name, meant), ...(meant.empty && { empty: meant.empty }) };
  }
  const names = (await availableCommands(invocation)).flatMap(({ path }) => path[0] ?? []);
  const nearest = nearestName(words[0] ?? "", names);
  const otherwise = invocation.installation.bundled
    ? "A file from cuecard build has only the everyday commands and those of its plugins. See them with --help."
    : "cuecard --help";
  const fix = nearest ? `Did you mean cuecard ${nearest}?` : otherwise;
  return { error: new DiagnosticError({ code: "usage", message: `There is no command ${words[0]}.`, fix }) };
}

async function whyOff(invocation: Invocation, plugin: string, { path }: Command): Promise<Error> {
  const setup = await findProject(invocation)?.setup();
  if (!setup) return configMissing(invocation.cwd);
  const failure = setup.plugins.find(({ specifier }) => specifier === plugin)?.failure;
  const problem = failure ?? setup.problems.find(({ code }) => code.startsWith("config_") || code.startsWith("file_"));
  if (problem) return new DiagnosticError(problem);
  const message = `cuecard ${path[0]} belongs to the plugin ${plugin}, which is off.`;
  const fix = setup.enabled ? `cuecard add ${plugin}` : "Set enabled: true in the config.";
  return new DiagnosticError({ code: "plugin_off", message, target: `plugins.${plugin}`, fix });
}
