import { type Argument, type CommandInput, DiagnosticError, messageOf, nearestName } from "@cuecard/core";
import { Cli, Command, type CommandClass, Option } from "clipanion";
import type { CliCommand } from "./cli-command.ts";
import { flagOf, isFlag, usageOf } from "./usage.ts";

/** Stands before a word such as "- first item", which clipanion would take for an option. */
const TEXT_MARK = "\0";

/** Nothing is required here: the engine checks the input, for tools and command lines alike. */
function optionOf(argument: Argument): unknown {
  if (argument.type === "boolean") return Option.Boolean(flagOf(argument));
  if (isFlag(argument)) return argument.many ? Option.Array(flagOf(argument)) : Option.String(flagOf(argument));
  return argument.many ? Option.Rest() : Option.String({ required: false });
}

function classOf({ path, arguments: declared = [] }: CliCommand): CommandClass {
  return class extends Command {
    static override paths = [path];

    constructor() {
      super();
      // Prefixed, since a command object has a `path` and a `context` of its own.
      for (const argument of declared) Reflect.set(this, `$${argument.name}`, optionOf(argument));
    }

    async execute(): Promise<void> {}
  };
}

/** The input that a whole command line gives `command`. */
export function parseCommandLine(command: CliCommand, words: string[]): CommandInput {
  const declared = command.arguments ?? [];
  const unmark = (value: unknown): unknown => (typeof value === "string" ? value.replace(TEXT_MARK, "") : value);
  try {
    const marked = words.map((word) => (/^-[^=]*\s/.test(word) ? TEXT_MARK + word : word));
    const parsed = Cli.from([classOf(command)]).process(marked);
    const values = declared.map(({ name }) => {
      const value: unknown = Reflect.get(parsed, `$${name}`);
      return [name, Array.isArray(value) ? value.map(unmark) : unmark(value)];
    });
    return Object.fromEntries(values);
  } catch (error) {
    throw usageError(command, words, messageOf(error).split("\n")[0] ?? "");
  }
}

function usageError(command: CliCommand, words: string[], problem: string): DiagnosticError {
  const usage = `Usage: cuecard ${usageOf(command)}`;
  const flags = (command.arguments ?? []).filter(isFlag).map(flagOf);
  const takesText = (command.arguments ?? []).some((each) => !isFlag(each) && each.type !== "number");
  const unknown = words
    .map((word) => /^--?[\w][\w-]*(?==|$)/.exec(word)?.[0])
    .find((flag) => flag && !flags.includes(flag));
  if (unknown) {
    const nearest = nearestName(unknown, flags);
    const otherwise = takesText ? `${usage}. A text that starts with a dash goes after --.` : usage;
    const fix = nearest ? `Did you mean ${nearest}?` : otherwise;
    return new DiagnosticError({ code: "usage", message: `There is no option ${unknown}.`, fix });
  }
  // With one command to choose from, this is how clipanion says that words were left over.
  if (!/^(Extraneous|Command not found)/.test(problem))
    return new DiagnosticError({ code: "usage", message: problem, fix: usage });
  const fix = takesText ? `Quote a text of several words. ${usage}` : usage;
  return new DiagnosticError({ code: "usage", message: "There are too many arguments.", fix });
}
