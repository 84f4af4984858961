import { type Argument, type CommandInput, DiagnosticError, messageOf } from "@cuecard/core";
import { Cli, Command, type CommandClass, Option } from "clipanion";
import type { CliCommand } from "./cli-command.ts";

/** Stands before a word such as "- first item", which clipanion would take for an option. */
const TEXT_MARK = "\0";

const isFlag = ({ flag, type }: Argument): boolean => flag === true || type === "boolean";

export const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

function optionOf(argument: Argument): unknown {
  const { name, type, many, required = false, choices } = argument;
  const description = choices ? `${argument.description} One of: ${choices.join(", ")}.` : argument.description;
  if (type === "boolean") return Option.Boolean(flagOf(name), { description });
  if (isFlag(argument))
    return many ? Option.Array(flagOf(name), { description }) : Option.String(flagOf(name), { description });
  if (many) return Option.Rest({ name, required: Number(required) });
  return required ? Option.String({ name, required }) : Option.String({ name, required });
}

function classOf(command: CliCommand): CommandClass {
  const declared = command.arguments ?? [];
  const positionals = declared.filter((argument) => !isFlag(argument));
  return class extends Command {
    static override paths = [command.path];
    static override usage = Command.Usage({
      category: command.category,
      description: command.description,
      details: positionals.map(({ name, description }) => `- \`${name}\`: ${description}`).join("\n\n"),
      examples: command.examples ?? [],
    });

    constructor() {
      super();
      // Prefixed, since a command object has a `path` and a `context` of its own.
      for (const argument of declared) Reflect.set(this, `$${argument.name}`, optionOf(argument));
      Reflect.set(this, "json", Option.Boolean("--json", { description: "Print one JSON document." }));
      Reflect.set(this, "cwd", Option.String("-C", { description: "Run as if started in this directory." }));
    }

    async execute(): Promise<void> {}
  };
}

function cliOf(commands: CliCommand[], version?: string): Cli {
  return Cli.from(commands.map(classOf), {
    binaryName: "cuecard",
    binaryLabel: "cuecard",
    ...(version && { binaryVersion: version }),
  });
}

/** The input that a whole command line gives `command`. */
export function parseCommandLine(command: CliCommand, words: string[]): CommandInput {
  const unmark = (value: unknown): unknown => (typeof value === "string" ? value.replace(TEXT_MARK, "") : value);
  try {
    const parsed = cliOf([command]).process(words.map((word) => (/^-[^=]*\s/.test(word) ? TEXT_MARK + word : word)));
    const values = (command.arguments ?? []).map(({ name }) => {
      const value: unknown = Reflect.get(parsed, `$${name}`);
      return [name, Array.isArray(value) ? value.map(unmark) : unmark(value)];
    });
    return Object.fromEntries(values);
  } catch (error) {
    const [message = "", ...usage] = messageOf(error).split("\n").filter(Boolean);
    const fix = usage.at(-1)?.replace(/^\$ /, "Usage: ").replace(" [--json] [-C #0]", "").replaceAll("#0", "VALUE");
    throw new DiagnosticError({ code: "usage", message, fix: fix ?? `cuecard ${command.path.join(" ")} --help` });
  }
}

export function commandHelp(command: CliCommand, colored: boolean): string {
  const commandClass = classOf(command);
  const cli = Cli.from([commandClass], { binaryName: "cuecard" });
  return cli.usage(commandClass, { colored, detailed: true }).replaceAll("#0", "VALUE");
}
