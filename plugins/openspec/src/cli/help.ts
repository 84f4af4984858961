import { COMMAND } from "../messages.ts";
import { table } from "./call.ts";
import type { Subcommand } from "./subcommands.ts";

const renderUsage = ({ name, operand }: Subcommand): string => (operand ? `${name} ${operand}` : name);
const indented = (rows: string[][]): string[] => table(rows).map((line) => `  ${line}`);

export function renderOverview(subcommands: Subcommand[]): string {
  return [
    `Usage: ${COMMAND} COMMAND [--json]`,
    "",
    ...indented(subcommands.map((subcommand) => [renderUsage(subcommand), subcommand.summary])),
    "",
    "Add --help to a command for its flags.",
  ].join("\n");
}

export function renderHelp(subcommand: Subcommand): string {
  const flags = Object.entries({ ...subcommand.flags, "--json": "Print one JSON document." });
  const lines = indented(flags.filter(([, meaning]) => meaning));
  return [`Usage: ${COMMAND} ${renderUsage(subcommand)}`, "", subcommand.summary, "", ...lines].join("\n");
}
