import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type CommandInput, type CommandResult, DiagnosticError, nearestName } from "@cuecard/core";
import {
  checkedInput,
  finish,
  type Installation,
  Runtime,
  TRUSTED_ONLY_OPTION,
  TRUSTED_ONLY_VARIABLE,
} from "@cuecard/runtime";
import { availableCommands, commandFor, isOwnWord, ownCommand, whyUnavailable } from "./catalogue.ts";
import type { Invocation, OwnCommands } from "./cli-command.ts";
import { EVERYDAY_COMMANDS } from "./commands/everyday.ts";
import { openOutput } from "./output.ts";
import { overview } from "./overview.ts";
import { commandHelp, usageOf } from "./usage.ts";

interface CommandLine {
  /** Without the options that every command takes. */
  words: string[];
  directories: (string | undefined)[];
  json: boolean;
  help: boolean;
  isTrustedOnly: boolean;
}

/** These options are read first, since the directory decides which commands there are. */
function splitCommandLine(argv: string[]): CommandLine {
  const line: CommandLine = { words: [], directories: [], json: false, help: false, isTrustedOnly: false };
  for (let index = 0; index < argv.length; index++) {
    const word = argv[index] ?? "";
    if (word === "--") return { ...line, words: [...line.words, ...argv.slice(index)] };
    if (word === "-C") line.directories.push(argv[++index]);
    else if (word === "--json") line.json = true;
    else if (word === TRUSTED_ONLY_OPTION) line.isTrustedOnly = true;
    else if (word === "--help" || word === "-h") line.help = true;
    else line.words.push(word);
  }
  return line;
}

function workingDirectory(directories: CommandLine["directories"]): string {
  const isGiven = directories.every(Boolean);
  const directory = resolve(...directories.map((each) => each ?? ""));
  if (isGiven && statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    return realpathSync.native(directory);
  }
  const message = isGiven ? `${directory} is not a directory.` : "-C needs a directory.";
  throw new DiagnosticError({ code: "usage", message, fix: "Give -C a directory that exists." });
}

/** Runs one command line, prints its result and gives the exit code. */
export async function runCli(
  installation: Installation,
  version: string,
  argv: string[],
  moreCommands: OwnCommands = {},
): Promise<number> {
  const ownCommands = { ...moreCommands, ...EVERYDAY_COMMANDS };
  const line = splitCommandLine(argv);
  const output = openOutput(line.json, line.json || line.words[0] === "mcp");
  const shape: { empty?: object } = {};
  const result = await finish(shape, [], async () => {
    if (line.words[0] === "--version" || line.words[0] === "-v") return { data: { version }, text: version };
    const isInteractive = !line.json && process.stdout.isTTY === true && process.stdin.isTTY === true;
    const empty = (await ownCommand(ownCommands, line.words[0]))?.empty;
    if (empty) shape.empty = empty;
    const cwd = workingDirectory(line.directories);
    const isTrustedOnly = line.isTrustedOnly || process.env[TRUSTED_ONLY_VARIABLE] === "1";
    const runtime = new Runtime(installation, undefined, isTrustedOnly ? "global" : "project");
    return dispatch({ runtime, ownCommands, version, env: process.env, output, isInteractive, cwd }, line, shape);
  });
  output.print(result);
  return result.exitCode;
}

/** `shape` takes the command's empty shape as soon as that is known, for a failure after that. */
async function dispatch(invocation: Invocation, line: CommandLine, shape: { empty?: object }): Promise<CommandResult> {
  const { paint } = invocation.output;
  const help = line.help || line.words[0] === "help";
  const words = line.words[0] === "help" ? line.words.slice(1) : line.words;
  const commands = await availableCommands(invocation, words[0]);
  const command = commandFor(commands, words);
  if (commands.length === 0) {
    const { error, ...empty } = await whyUnavailable(invocation, words);
    Object.assign(shape, empty);
    throw error;
  }
  const listing = {
    commands: commands.map((each) => ({ path: each.path, description: each.description, usage: usageOf(each) })),
  };
  if (!command) {
    if (words.length <= 1) return { data: listing, text: overview(commands, paint, words.length === 0) };
    const known = commands.flatMap(({ path }) => path[1] ?? []);
    const nearest = nearestName(words[1] ?? "", known);
    const fix = nearest ? `Did you mean cuecard ${words[0]} ${nearest}?` : `Use one of: ${known.join(", ")}.`;
    throw new DiagnosticError({ code: "usage", message: `There is no command ${words[0]} ${words[1]}.`, fix });
  }

  shape.empty = command.empty ?? {};
  if (command.passthrough) {
    const common = [...(line.json ? ["--json"] : []), ...(help ? ["--help"] : [])];
    const rest = words.slice(command.path.length);
    const end = rest.includes("--") ? rest.indexOf("--") : rest.length;
    return command.run({ argv: rest.toSpliced(end, 0, ...common) }, invocation);
  }
  if (help) return { data: listing, text: commandHelp(command, paint) };
  const { parseCommandLine } = await import("./command-line.ts");
  const input = checkedInput(command, parseCommandLine(command, words));
  if (isOwnWord(invocation, words[0])) refuseEmptyValues(input);
  return command.run(input, invocation);
}

/** An empty word is most often a shell variable that was not set, and as a path it would mean the whole directory. */
function refuseEmptyValues(input: CommandInput): void {
  const name = Object.keys(input).find((key) => [input[key]].flat().includes(""));
  if (name)
    throw new DiagnosticError({ code: "usage", message: `The argument ${name} is empty.`, fix: "Give it a value." });
}
