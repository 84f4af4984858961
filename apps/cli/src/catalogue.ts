import { type Command, type Diagnostic, DiagnosticError, nearestName } from "@cuecard/core";
import type { BoundCommand } from "@cuecard/engine";
import { HOSTS } from "@cuecard/hosts";
import { configMissing, importPlugin, type Project, withConfig } from "@cuecard/runtime";
import { type CliCommand, describeCaller, findProject, type Invocation, type OwnCommands } from "./cli-command.ts";
import { printable, unlessStalled } from "./plugin-result.ts";

/** This built-in's commands work in any OpenSpec project, whatever the config says. */
const ALWAYS_ON = "openspec";

/** The CLI's own commands that give way to a plugin's, since a plugin may have had the name first. */
const GIVING_WAY = ["dispatch", "status", "config"];

/** Whether a command line that begins with `word` never reaches the chosen plugins. */
export const isOwnWord = ({ ownCommands }: Invocation, word = ""): boolean =>
  word === "help" || word === ALWAYS_ON || (Object.hasOwn(ownCommands, word) && !GIVING_WAY.includes(word));

const startsWith = (words: string[], path: string[]): boolean => path.every((word, index) => words[index] === word);

/** The command with the longest path that `words` begin with. */
export function commandFor<C extends { path: string[] }>(commands: C[], words: string[]): C | undefined {
  return commands.filter(({ path }) => startsWith(words, path)).sort((a, b) => b.path.length - a.path.length)[0];
}

export async function ownCommand(ownCommands: OwnCommands, word = ""): Promise<CliCommand | undefined> {
  return Object.hasOwn(ownCommands, word) ? (await ownCommands[word]?.())?.default : undefined;
}

/** The commands that begin with `word`; with none, all that can run here. */
export async function availableCommands(invocation: Invocation, word?: string): Promise<CliCommand[]> {
  const own = await ownCommand(invocation.ownCommands, word);
  if (own && isOwnWord(invocation, word)) return [own];
  if (word === ALWAYS_ON) return alwaysOn(invocation);
  const project = await findProject(invocation);
  // Listing the commands writes nothing. Running one keeps the compiled config for the next hook.
  const config = await project?.loadConfig({ retry: true, dryRun: word === undefined || own !== undefined });
  if (own && !config?.commands.some(({ path }) => path[0] === word)) return [own];
  const bound = project && config ? await withConfig(project, config).commands() : [];
  const chosen = bound.filter(({ path }) => !isOwnWord(invocation, path[0])).map(served);
  if (word !== undefined) return chosen.filter(({ path }) => path[0] === word);
  const all = await Promise.all(Object.values(invocation.ownCommands).map(async (load) => (await load()).default));
  const kept = all.filter(({ path }) => !chosen.some((other) => other.path[0] === path[0]));
  return [...kept, ...chosen, ...(await alwaysOn(invocation))];
}

/** A warning for each plugin's command that the command line cannot reach. */
export async function shadowedCommands(invocation: Invocation, project: Project): Promise<Diagnostic[]> {
  const commands = await withConfig(project, await project.loadConfig({ dryRun: true })).commands();
  return commands.flatMap(({ path, plugin }) => {
    const owner = isOwnWord(invocation, path[0]) ? "cuecard itself" : commandFor(commands, path)?.plugin;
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
      printable(await unlessStalled(command.run(input, describeCaller(invocation)), command.plugin), command.plugin),
  };
}

async function builtInCommands({ runtime: { sources } }: Invocation, name: string): Promise<Command[]> {
  if (!Object.hasOwn(sources.given, name)) return [];
  return (await (await importPlugin({ specifier: name, kind: "given" }, sources)).commands?.()) ?? [];
}

async function alwaysOn(invocation: Invocation): Promise<CliCommand[]> {
  const outside = {
    options: {},
    root: invocation.cwd,
    env: invocation.env,
    hosts: [...HOSTS],
    ownPaths: () => [],
    readOtherWorktrees: () => [],
    log: () => undefined,
  };
  const transact = (): never => {
    throw configMissing(invocation.cwd);
  };
  const noState = { transact, transactRecords: transact, transactClone: transact };
  return (await builtInCommands(invocation, ALWAYS_ON)).map((command) => ({
    ...command,
    category: `Plugin ${ALWAYS_ON}`,
    run: async (input) => command.run(input, { ...outside, ...noState, ...describeCaller(invocation) }),
  }));
}

/** Why `words` name no command that can run here, and the empty shape of the one that was meant. */
export async function whyUnavailable(
  invocation: Invocation,
  words: string[],
): Promise<{ error: Error; empty?: object }> {
  for (const name of Object.keys(invocation.runtime.installation.plugins)) {
    const commands = await builtInCommands(invocation, name);
    const meant = commandFor(commands, words) ?? commands.find(({ path }) => path[0] === words[0]);
    if (meant) return { error: await whyOff(invocation, name, meant), ...(meant.empty && { empty: meant.empty }) };
  }
  const names = (await availableCommands(invocation)).flatMap(({ path }) => path[0] ?? []);
  const nearest = nearestName(words[0] ?? "", names);
  const otherwise = invocation.runtime.installation.bundled
    ? "A file from cuecard build has only the everyday commands and those of its plugins. See them with --help."
    : "cuecard --help";
  const fix = nearest ? `Did you mean cuecard ${nearest}?` : otherwise;
  return { error: new DiagnosticError({ code: "usage", message: `There is no command ${words[0]}.`, fix }) };
}

async function whyOff(invocation: Invocation, plugin: string, { path }: Command): Promise<Error> {
  const compiled = (await findProject(invocation))?.config;
  if (!compiled) return configMissing(invocation.cwd);
  const failure = compiled.plugins.find(({ specifier }) => specifier === plugin)?.failure;
  const problem =
    failure ?? compiled.problems.find(({ code }) => code.startsWith("config_") || code.startsWith("file_"));
  if (problem) return new DiagnosticError(problem);
  const message = `cuecard ${path[0]} belongs to the plugin ${plugin}, which is off.`;
  const fix = compiled.enabled ? `cuecard add ${plugin}` : "Set enabled: true in the config.";
  return new DiagnosticError({ code: "plugin_off", message, target: `plugins.${plugin}`, fix });
}
