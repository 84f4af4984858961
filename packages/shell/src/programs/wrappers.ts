import { isKnown } from "../analysis/unknowns.ts";
import type { Call } from "./call.ts";
import { isListed, Options } from "./options.ts";
import { which } from "./printing.ts";
import { apply, type Handler, parseUsage, UNKNOWN, type Usage } from "./usage.ts";

const MAX_RUNS = 300;

/** A program that runs the command after its options and its first `skipped` operands. */
export function wrapper(usage: Usage = {}, skipped = 0): Handler {
  return (call, args) => {
    const { operands } = parseUsage(usage, args, true);
    apply(usage, call, args.slice(0, args.length - operands.length));
    const command = operands.slice(skipped);
    if (command[0] === "--") command.shift();
    while (/^\w+=/.test(command[0] ?? "")) {
      const [name = "", value = ""] = command.shift()?.split(/=(.*)/s) ?? [];
      call.setVariable(name, value);
    }
    call.run(command);
  };
}

/** A program that runs what follows `--`, or else the shell command in one of the options `runs`. */
export function afterDashes(runs = "-c --command"): Handler {
  return (call, args) => {
    const cut = args.indexOf("--");
    if (cut >= 0) call.run(args.slice(cut + 1));
    else apply({ ...UNKNOWN, runs }, call, args);
  };
}

// Names that are seldom anything but a program, unlike `install` or `test`.
const PLAINLY_A_PROGRAM = "git gh npm npx pnpm yarn cargo docker kubectl bash sh rm mv cp sed tee python3 cuecard";

/** An unknown program may only run another, so a command at its start or after its `--` is followed too. */
export function followLikelyCommand(call: Call, args: string[]): void {
  const command = args.slice(args.indexOf("--") + 1);
  const [name = ""] = command;
  // `tool rm NAME` is far more often a subcommand.
  const isSubcommand = !args.includes("--") && isListed(name, "rm mv cp");
  if (command.length > 1 && isListed(name, PLAINLY_A_PROGRAM) && !isSubcommand) call.run(command);
}

export const env: Handler = (call, args) => {
  const usage = { valued: "-u --unset -S --split-string -P", enters: "-C --chdir" };
  const options = parseUsage(usage, args, true);
  const split = options.value("-S --split-string");
  if (split === undefined) wrapper(usage)(call, args[0] === "-" ? args.slice(1) : args);
  else call.runShell(`${split} "$@"`, ["env", ...options.operands]);
};

/** The programs of this name run a command with a file's variables, and some also edit the file. */
export const dotenv: Handler = (call, args) => {
  const usage: Usage = { reads: "-e -f --file --env-file", valued: "-c -v --env" };
  const { operands } = parseUsage(usage, args, true);
  const [verb = "", ...rest] = operands;
  if (isListed(verb, "set unset encrypt decrypt rotate")) {
    const files = parseUsage(usage, args).values(usage.reads);
    for (const path of files.length > 0 ? files : [".env"]) call.write(path);
    return;
  }
  const words = verb === "run" ? [...args.slice(0, -operands.length), ...rest] : args;
  const named = parseUsage(usage, words, true).values(usage.reads);
  const loaded = (named.length > 0 ? named : [".env"]).map((path) => call.resolve(path));
  call.analysis.flow.load(loaded);
  if (verb === "get" || verb === "list") call.show(loaded);
  wrapper(usage)(call, words);
};

export const command: Handler = (call, args) => (/^-p?[vV]/.test(args[0] ?? "") ? which : wrapper())(call, args);

export const flock: Handler = (call, args) => {
  const [lock, ...rest] = new Options(args, { valued: "-w --timeout -E", stopsAtOperand: true }).operands;
  if (lock && !/^\d+$/.test(lock) && !call.exists(lock)) call.write(lock);
  if (rest[0] === "-c" || rest[0] === "--command") call.runShell(rest[1] ?? "");
  else call.run(rest);
};

export const watch: Handler = (call, args) =>
  call.runShell(new Options(args, { valued: "-n --interval", stopsAtOperand: true }).operands.join(" "));

export const trap: Handler = (call, args) => {
  const [action, signal] = new Options(args).operands;
  if (action && signal && action !== "-") call.runShell(action);
};

export const shell: Handler = (call, args) => {
  const plain = args.map((arg) => arg.replace(/^\+([a-zA-Z]+)$/, "-$1"));
  const options = new Options(plain, { valued: "-o -O --rcfile --init-file", stopsAtOperand: true });
  const [first, ...rest] = options.operands;
  if (options.has("-c")) call.runShell(first ?? "", rest.length > 0 ? rest : ["sh"]);
  else if (options.has("-n")) call.read(first ?? "");
  else if (first === undefined || options.has("-s")) call.runShell(call.input(), ["sh", ...options.operands]);
  else runScriptFile(call, first, rest, true);
};

/** Runs a script. It is followed only if the command itself wrote it. */
export function runScriptFile(call: Call, path: string, args: string[], isShell = false): void {
  const source = call.scriptAt(path);
  const interpreter = isShell ? undefined : /^#!(.{1,200})/.exec(source ?? "")?.[1];
  if (source === undefined) apply(UNKNOWN, call, args);
  else if (interpreter) call.run([...interpreter.trim().split(/\s+/), path, ...args]);
  else call.runShell(source, [path, ...args]);
}

export const source: Handler = (call, [path = "", ...args]) => {
  call.read(path);
  // These only set variables.
  if (!/(^|\/)(activate|\.env[\w.]*|\w+\.env|nvm\.sh|\.cargo\/env)$/.test(path.slice(-200))) apply(UNKNOWN, call, args);
};

export const xargs: Handler = (call, args) => {
  const options = new Options(args, {
    valued: "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars",
    attached: "-i -l -e",
    stopsAtOperand: true,
  });
  const files = options.values("-a --arg-file");
  for (const path of files) call.read(path);
  const placeholder = options.value("-I -J -i --replace") || (options.has("-i --replace") ? "{}" : undefined);
  const delimiter = options.value("-d --delimiter")?.replace(/^\\n$/, "\n");
  const isByLine = placeholder !== undefined || options.has("-0 --null");
  const text = call.textOf(files);
  const items = (delimiter ? text.split(delimiter) : isByLine ? text.split(/[\n\0]/) : wordsOf(text))
    .map((item) => item.trim())
    .filter(Boolean);
  const words = options.operands.length > 0 ? options.operands : ["echo"];
  const size = Number(options.value("-n --max-args")) || (options.has("-L -l") ? 1 : 0);
  if (placeholder) runForEach(call, items, (item) => call.run(words.map((word) => word.split(placeholder).join(item))));
  else if (size === 1) runForEach(call, items, (item) => call.run([...words, item]));
  else if (size === 0 || items.length > MAX_RUNS || items.length === 0) call.run([...words, ...orUnknown(call, items)]);
  else for (let at = 0; at < items.length; at += size) call.run([...words, ...items.slice(at, at + size)]);
};

export const parallel: Handler = (call, args) => {
  const { operands } = new Options(args, { valued: "-j --jobs -n -N -P", stopsAtOperand: true });
  const cut = operands.indexOf(":::");
  const template = operands.slice(0, cut < 0 ? undefined : cut).join(" ");
  const items = cut < 0 ? call.input().split("\n").filter(Boolean) : operands.slice(cut + 1);
  const source = template.includes("{}") ? template.replaceAll("{}", '"$1"') : `${template} "$1"`;
  runForEach(call, items, (item) => call.runShell(template ? source : item, ["sh", item]));
};

/** Calls `run` for each item. One unknown stands for the rest of a long list, and for an empty one. */
export function runForEach(call: Call, items: string[], run: (item: string) => void): void {
  for (const item of orUnknown(call, items.slice(0, MAX_RUNS))) run(item);
  if (items.length > MAX_RUNS) run(call.analysis.unknowns.add("…", () => items.slice(MAX_RUNS).join("\n")));
}

/** With nothing to work on now, a command is still judged by what it would do. */
export function orUnknown(call: Call, items: string[]): string[] {
  return items.length > 0 ? items : [call.analysis.unknowns.add("…")];
}

function wordsOf(text: string): string[] {
  const words = text.match(/"[^"\n]{0,999}"|'[^'\n]{0,999}'|(?:\\.|[^\s\0])+/g) ?? [];
  return words.map((word) => (isKnown(word) ? word.replace(/^(["'])(.*)\1$/, "$2").replace(/\\(.)/g, "$1") : word));
}
