import { type ParseArgsConfig, parseArgs } from "node:util";
import { nearestName } from "@cuecard/core";
import { COMMAND } from "../messages.ts";
import type { Subcommand } from "./subcommands.ts";

export interface Arguments {
  operand: string | undefined;
  /** A flag that takes no value has an empty one. */
  flags: Map<string, string>;
  /** What is wrong with the command line, if anything. The rest is still filled in, to shape the failure. */
  mistake: string | undefined;
}

export function parseArguments(subcommand: Subcommand, args: string[]): Arguments {
  const options: NonNullable<ParseArgsConfig["options"]> = {};
  for (const spelling of [...Object.keys(subcommand.flags), "--json", "--no-color", "-h, --help"]) {
    const [, short, name = "", value] = /^(?:-(\w), )?--([\w-]+)( .+)?$/.exec(spelling) ?? [];
    options[name] = { type: value ? "string" : "boolean", ...(short ? { short } : {}) };
  }
  // Not strict, so that a value may start with a dash and mistakes are told in our words.
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const flags = new Map<string, string>();
  const mistakes: string[] = [];
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const type = Object.hasOwn(options, token.name) ? options[token.name]?.type : undefined;
    if (!type) {
      const nearest = nearestName(token.name, Object.keys(options));
      mistakes.push(
        `${COMMAND} ${subcommand.name} has no flag ${token.rawName}.${nearest ? ` Did you mean --${nearest}?` : ""}`,
      );
    } else if ((type === "string") !== (token.value !== undefined)) {
      mistakes.push(`${token.rawName} takes ${type === "string" ? "a" : "no"} value.`);
    } else flags.set(token.name, token.value ?? "");
  }
  const extra = positionals[subcommand.operand ? 1 : 0];
  if (extra !== undefined) mistakes.push(`"${extra}" is one word too many.`);
  return { operand: positionals[0], flags, mistake: mistakes[0] };
}
