import type { Argument, Command } from "@cuecard/core";
import { columns, type Paint } from "./output.ts";

type Described = Pick<Command, "path" | "description" | "arguments" | "examples">;

export const isFlag = ({ flag, type }: Argument): boolean => flag === true || type === "boolean";

const kebabCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

export const flagOf = ({ name }: Argument): string => `--${kebabCase(name)}`;

function wordsOf(argument: Argument): string {
  const value = argument.placeholder ?? kebabCase(argument.name).toUpperCase();
  if (!isFlag(argument)) return value;
  return argument.type === "boolean" ? flagOf(argument) : `${flagOf(argument)} ${value}`;
}

/** Such as `inject NAME [TEXT] [--once]`. */
export function usageOf({ path, arguments: declared = [] }: Described): string {
  const words = declared.map(
    (each) => `${each.required ? wordsOf(each) : `[${wordsOf(each)}]`}${each.many ? "..." : ""}`,
  );
  return [...path, ...words].join(" ");
}

export function commandHelp(command: Described, paint: Paint): string {
  const rows = (command.arguments ?? []).map((argument) => {
    const choices = argument.choices ? ` One of: ${argument.choices.join(", ")}.` : "";
    return ["", wordsOf(argument), argument.description + choices];
  });
  const common = [
    ["", "--json", "Print one JSON document."],
    ["", "-C DIR", "Run as if started in this directory."],
  ];
  const examples = (command.examples ?? []).map(([caption, line]) => `  ${paint("dim", `# ${caption}`)}\n  ${line}`);
  return [
    command.description,
    `${paint("bold", "Usage:")} cuecard ${usageOf(command)}`,
    columns([...rows, ...common]),
    ...(examples.length > 0 ? [[paint("bold", "Examples"), ...examples].join("\n")] : []),
  ].join("\n\n");
}
