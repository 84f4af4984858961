import type { Effect } from "@cuecard/core";
import type { Call } from "./call.ts";
import { formatPath } from "./formatting.ts";
import { isListed, type OptionSyntax, Options } from "./options.ts";

/** What a program does with an argument. `list` looks only at names; `tree` removes a directory; `mention` is not known. */
export type Role = "text" | "read" | "list" | "write" | "tree" | "remove" | "directory" | "mention";

/** A program, described as data. Options are listed by name, separated by spaces. */
export interface Usage extends OptionSyntax {
  /** What it does besides what its arguments show. The default is `none`. */
  effect?: Effect;
  /** The role of each operand; the last holds for the rest. The default is `text`. */
  operands?: Role[];
  /** For a formatter: patterns for the names of the files that it rewrites under a directory, separated by spaces. */
  formats?: string;
  /** Options whose value is a file that is read. */
  reads?: string;
  /** Options whose value is a path that is written. */
  writes?: string;
  /** Options whose value is the directory to work in. */
  enters?: string;
  /** Options whose value is a shell command that is run. */
  runs?: string;
  /** What differs when one of the options in a key is given. Later keys win. */
  when?: Record<string, Usage>;
  /** What differs when there is no operand. */
  bare?: Usage;
  /** By the first operand. The rest of this usage describes any other. */
  subcommands?: Table;
}

/** A program that data cannot describe. */
export type Handler = (call: Call, args: string[]) => void;

/** Each key lists names, separated by spaces. */
export type Table = Record<string, Usage | Handler>;

/** Looks a program up in all the tables, for the few programs that run another by a name of their own. */
export type FindProgram = (name: string) => Usage | Handler | undefined;

export const LOOKS: Usage = { effect: "none" };
export const READS: Usage = { operands: ["read"] };
export const WRITES: Usage = { operands: ["write"] };
/** It changes something that its arguments do not name. */
export const CHANGES: Usage = { effect: "changes" };
/** It runs the project's own code, and does not write what its arguments name. */
export const RUNS: Usage = { effect: "unknown" };
export const UNKNOWN: Usage = { effect: "unknown", operands: ["mention"] };

// By wide convention these name a file that is only read, whatever the program.
const INPUT_OPTIONS =
  "--env --env-file --envfile --dotenv --cacert --var-file --config --config-file --input --requirement --schema --exclude --ignore";
const INPUT_SETTING = /^(\w*env_?file|dotenv_config_path)=/i;

export function findIn(table: Table, name: string): Usage | Handler | undefined {
  for (const names in table) if (isListed(name, names)) return table[names];
  return undefined;
}

export function apply(entry: Usage | Handler, call: Call, args: string[]): void {
  if (typeof entry === "function") entry(call, args);
  else if (!applySubcommand(entry, call, args)) applyUsage(entry, call, args);
}

export function parseUsage(usage: Usage, args: string[], stopsAtOperand = usage.stopsAtOperand): Options {
  const inputs = usage.operands?.includes("mention") ? INPUT_OPTIONS : "";
  const valued = [usage.valued, usage.reads, usage.writes, usage.enters, usage.runs, inputs].join(" ");
  return new Options(args, { ...usage, valued, stopsAtOperand });
}

function applySubcommand(usage: Usage, call: Call, args: string[]): boolean {
  if (!usage.subcommands) return false;
  const options = parseUsage(usage, args, true);
  const [name = "", ...rest] = options.operands;
  const entry = name ? findIn(usage.subcommands, name) : undefined;
  if (rest.length === 1 && rest[0] === "--help" && entry !== RUNS) return true;
  if (!entry) return false;
  applyOptions(usage, call, options);
  apply(entry, call, rest);
  return true;
}

function applyUsage(general: Usage, call: Call, args: string[]): void {
  const options = parseUsage(general, args);
  let usage = options.operands.length === 0 ? { ...general, ...general.bare } : general;
  for (const names in general.when) if (options.has(names)) usage = { ...usage, ...general.when[names] };
  const { operands: roles = [], effect = "none" } = usage;

  call.raise(roles[0] === "write" || roles[0] === "remove" ? "changes" : effect);
  applyOptions(usage, call, options);
  if (usage.formats && roles[0] === "write") {
    const isOnProject = options.operands.length === 0 && !call.isPiped;
    const operands = isOnProject ? ["."] : options.operands.filter((operand) => operand !== "-");
    for (const operand of operands) formatPath(call, operand, usage.formats.split(" "));
    return;
  }
  for (const [index, operand] of options.operands.entries()) applyRole(roles[index] ?? roles.at(-1), call, operand);
  if (options.operands.length === 0 && roles[0] === "list") call.list(".");
  if (roles.includes("mention")) mentionTheRest(usage, call, args, options);
}

/** What else a program that is not understood is handed: option values, input, and a directory to work in. */
function mentionTheRest(usage: Usage, call: Call, args: string[], options: Options): void {
  if (call.effect === "none") return;
  if (call.cwd !== call.analysis.cwd) call.mention(".");
  if (call.isPiped) call.mentionSpelledOut(call.input());
  for (const operand of options.operands) {
    const made = call.analysis.disk.madeFiles.get(call.resolve(operand));
    if (made) call.mentionSpelledOut(made());
  }
  const understood = [usage.valued, usage.reads, usage.enters, INPUT_OPTIONS].join(" ");
  for (const { name, value } of options.given) if (value && !isListed(name, understood)) call.mention(value);
  // `-ofile` has been taken for a cluster of flags.
  for (const arg of args) if (/^-[a-zA-Z].*[./]/.test(arg) && !isListed(arg.slice(0, 2), understood)) call.mention(arg);
}

function applyOptions(usage: Usage, call: Call, options: Options): void {
  for (const directory of options.values(usage.enters)) call.enter(directory);
  for (const path of options.values(usage.reads)) call.read(path);
  for (const path of options.values(usage.writes)) applyRole("write", call, path);
  for (const source of options.values(usage.runs)) call.runShell(source);
}

function applyRole(role: Role | undefined, call: Call, operand: string): void {
  if (operand === "-" || (role === "mention" && INPUT_SETTING.test(operand))) return;
  if (role === "read" || role === "list" || role === "write" || role === "remove" || role === "mention")
    call[role](operand);
  else if (role === "tree") call.removeTree(operand);
  else if (role === "directory") call.makeDirectory(operand);
}
