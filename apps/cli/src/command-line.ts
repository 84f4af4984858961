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
    const [message = ""] = messageOf(error).split("\n");
    const nearest = nearestName(/"(--.*)"/.exec(message)?.[1] ?? "", declared.filter(isFlag).map(flagOf));
    const hint = message.startsWith("Extraneous") ? "Quote a text of several words. " : "";
    const fix =
      message.includes('"--') && nearest ? `Did you mean ${nearest}?` : `${hint}Usage: cuecard ${usageOf(command)}`;
    throw new DiagnosticError({ code: "usage", message, fix });
  }
}
