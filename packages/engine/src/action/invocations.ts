import type { Action, Effect, Program } from "@cuecard/core";
import type { DeclaredCommand } from "../config/compiled-config.ts";
import { CLI_COMMANDS } from "./cli-commands.ts";

const CLI_NAME = /(^|[\\/])cuecard(\.cjs|\.cmd|@[^\\/]+)?$/i;
const RUNNER = /(^|[\\/])(node|nodejs|bun)(\.exe)?$/;

/** Node also finds a script whose `.js` is left off. */
const scriptName = (path: string): string => path.replace(/^.*[\\/]|\.js$/g, "").toLowerCase();

/**
 * The words of the cuecard command that a program runs, if it is cuecard, without the options that every command takes.
 * `runtimePaths` run commands too: a file made by `cuecard build` may have any name.
 */
export function findInvocation({ argv }: Program, runtimePaths: string[]): string[] | undefined {
  const at = RUNNER.test(argv[0] ?? "") ? argv.findIndex((word, index) => index > 0 && !word.startsWith("-")) : 0;
  const isRuntime = at > 0 && runtimePaths.some((path) => scriptName(path) === scriptName(argv[at] ?? ""));
  if (!isRuntime && !CLI_NAME.test(argv[at] ?? "")) return undefined;
  const words = argv.slice(at + 1);
  const isCommon = (word: string, index: number): boolean =>
    /^(-C.*|--cwd(=.*)?|--json|--trusted-only)$/.test(word) || /^(-C|--cwd)$/.test(words[index - 1] ?? "");
  return words.filter((word, index) => !isCommon(word, index));
}

/** The command behind a tool of ours. A host puts the name of an MCP server before those of its tools. */
export function findToolCommand(tool: string, commands: DeclaredCommand[]): DeclaredCommand | undefined {
  const name = tool.replace(/^(mcp_+)?cuecard[_-]+/, "");
  return commands.find(({ access, toolName, path }) => access === "tool" && name === (toolName ?? path.join("_")));
}

function hasOption(words: string[], option: string): boolean {
  const beforeText = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  return beforeText.some((word) => word === option || word.startsWith(`${option}=`));
}

const asksForHelp = (words: string[]): boolean => hasOption(words, "--help") || hasOption(words, "-h");

/** The command that `words` run, among the CLI's own and the plugins'. Asking for its help runs none. */
export function findCommand(words: string[], pluginCommands: DeclaredCommand[]): DeclaredCommand | undefined {
  if (asksForHelp(words)) return undefined;
  const isRun = ({ path }: DeclaredCommand): boolean =>
    path.every((word, index) => (index > 0 && word.startsWith("--") ? hasOption(words, word) : words[index] === word));
  const longestFirst = pluginCommands.filter(isRun).sort((one, other) => other.path.length - one.path.length);
  return CLI_COMMANDS.find(isRun) ?? longestFirst[0];
}

/** What running cuecard with `words` does, as its command declares. */
export function findEffect(words: string[], pluginCommands: DeclaredCommand[]): Effect {
  const command = findCommand(words, pluginCommands);
  if (!command) {
    // No word at all, or only the first word of a group of commands, prints a list of them.
    const isListing = words.length <= 1 && pluginCommands.some(({ path }) => path[0] === words[0]);
    return words.length === 0 || isListing || asksForHelp(words) ? "none" : "unknown";
  }
  const { path, effect = "unknown", subcommandEffects = {} } = command;
  const next = words[path.length] ?? "";
  return (Object.hasOwn(subcommandEffects, next) && subcommandEffects[next]) || effect;
}

/** Whether a command may run cuecard in another project than the agent's. */
export function mayRunElsewhere({ command = "" }: Action): boolean {
  return /\s(-C|--cwd)|\b(cd|pushd|Set-Location)\b/i.test(command);
}
