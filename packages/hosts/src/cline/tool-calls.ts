import { shellQuote } from "@cuecard/core";
import { asFields, asText, asTexts } from "../shared/fields.ts";
import { describeToolCall, type ToolCall } from "../shared/tools.ts";
import { findLookalikes } from "./lookalike-paths.ts";
import { tools } from "./tools.ts";

// Hooks see a tool's input as the model wrote it, and Cline runs the first of many shapes that it fits.
// So every key that one of those shapes has is read here, whichever would win.

/** A shell command, or a program with its arguments. */
type Command = string | { command?: unknown; args?: unknown };

const HEREDOC_START = /(?<!<)<<-?\s*(?:"([^"]+)"|'([^']+)'|([\w./-]+))/;

/** What a call does. One with several commands gives an item for each, since each runs in a shell of its own. */
export function describeCalls(tool: string, input: unknown, cwd: string): ToolCall[] {
  const describe = (fields: unknown): ToolCall => describeToolCall(tools, tool, fields, cwd);
  switch (tool) {
    case "run_commands":
      return joinHeredocs(listCommands(input)).flatMap((command) => describeCommand(command, describe) ?? []);
    case "read_files":
      return [describe({ paths: listPaths(input).flatMap((path) => [path, ...findLookalikes(path, cwd)]) })];
    case "apply_patch":
      return [describe(typeof input === "string" ? { input } : input)];
    default:
      return [describe(input)];
  }
}

/** The files that `read_files` is given, in the order of its results. */
export function listPaths(input: unknown): string[] {
  if (typeof input === "string") return asTexts(input);
  if (Array.isArray(input)) return input.flatMap(listPaths);
  const { files, path, file_path, filePath, file_paths, paths } = asFields(input);
  return [files, path, file_path, filePath, file_paths, paths].filter(Boolean).flatMap(listPaths);
}

function listCommands(input: unknown): Command[] {
  if (typeof input === "string") return [input];
  const toCommand = (item: unknown): Command => asText(item) ?? asFields(item);
  if (Array.isArray(input)) return input.map(toCommand);
  const { commands, command, args, cmd } = asFields(input);
  return [...[commands ?? []].flat().map(toCommand), { command, args }, { command: cmd }];
}

/** Cline puts a here-document back together where the model has given its lines as separate commands. */
function joinHeredocs(commands: Command[]): Command[] {
  const joined: Command[] = [];
  for (let start = 0; start < commands.length; ) {
    const lines = commands.slice(start, findHeredocEnd(commands, start) + 1);
    joined.push(...(lines.length > 1 ? [lines.join("\n")] : lines));
    start += lines.length;
  }
  return joined;
}

/** The index of the line that ends the here-document which begins at `start`. With none, that is `start` itself. */
function findHeredocEnd(commands: Command[], start: number): number {
  const [, ...names] = HEREDOC_START.exec(asText(commands[start]) ?? "") ?? [];
  const [delimiter] = asTexts(...names);
  if (delimiter === undefined) return start;
  for (let index = start + 1; typeof commands[index] === "string"; index++) {
    if (asText(commands[index])?.trim() === delimiter) return index;
  }
  return start;
}

function describeCommand(item: Command, describe: (fields: unknown) => ToolCall): ToolCall | undefined {
  const { command, args } = typeof item === "string" ? { command: item, args: undefined } : item;
  if (typeof command !== "string") return undefined;
  const hasArguments = Array.isArray(args) && args.length > 0 && args.every((word) => typeof word === "string");
  if (!hasArguments) return describe({ command });
  // No shell runs these, so on every system they are judged as quoted words of bash.
  const quoted = [command, ...args].map((word) => shellQuote(word)).join(" ");
  return { ...describe({ command: quoted }), action: { command: quoted } };
}
