import { basename, dirname, join } from "node:path";
import type { Budget } from "../analysis/budget.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { countFrom } from "../patterns/braces.ts";
import type { Call } from "./call.ts";
import { Options } from "./options.ts";
import { apply, type Handler, parseUsage, type Usage } from "./usage.ts";

// Programs whose output is worked out, because commands build paths and scripts from it.

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\" };

function unescaped(text: string): string {
  return text.replace(
    /\\(?:x([\da-fA-F]{1,2})|(0?[0-7]{1,3})|([ntr\\]))/g,
    (_, hex?: string, octal?: string, letter?: string) =>
      letter ? (ESCAPES[letter] ?? "") : String.fromCharCode(Number.parseInt(hex ?? octal ?? "", hex ? 16 : 8)),
  );
}

/** What `printf` prints, but for widths and precisions. */
export function formatText(args: string[], budget: Budget): string {
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  let text = "";
  let used = 0;
  do {
    budget.spend(format.length + 10);
    text += unescaped(format).replace(/%[-+ #\d.]{0,12}([a-zA-Z%])/g, (_, kind: string) => {
      const value = kind === "%" ? "%" : (values[used++] ?? "");
      return kind === "b" ? unescaped(value) : value;
    });
  } while (used > 0 && used < values.length);
  return text;
}

export const printf: Handler = (call, args) => call.print(() => formatText(args, call.analysis.budget));

export const echo: Handler = (call, args) => {
  const firstWord = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = args.slice(0, firstWord < 0 ? undefined : firstWord).join("");
  const text = firstWord < 0 ? "" : args.slice(firstWord).join(" ");
  call.print(() => (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n"));
};

/** A program that prints some or all of the lines of its files, taken to print them all. */
export function passesLines(usage: Usage): Handler {
  return (call, args) => {
    apply({ operands: ["read"], ...usage }, call, args);
    call.print(() => call.textOf(parseUsage(usage, args).operands));
  };
}

export const tee: Handler = (call, args) => {
  const options = new Options(args);
  for (const path of options.operands) {
    const absolute = call.write(path);
    if (absolute && !options.has("-a --append")) call.analysis.disk.madeFiles.set(absolute, call.input);
  }
  call.print(call.input);
};

export const pathTool: Handler = (call, args) => {
  const options = new Options(args, { valued: "-s --suffix --relative-to" });
  const [first = ".", second] = options.operands;
  if (!isKnown(call.cwd + args.join("")) || options.has("--relative-to")) return;
  call.printLines(() => {
    if (call.name === "basename") return [basename(first, options.value("-s --suffix") ?? second)];
    if (call.name === "dirname") return options.operands.map((path) => dirname(path));
    if (call.name === "pwd") return [call.cwd];
    return options.operands.map((path) => call.analysis.disk.realPath(call.resolve(path)));
  });
};

export const which: Handler = (call, args) =>
  call.printLines(() => new Options(args).operands.map((name) => `/usr/bin/${name}`));

export const seq: Handler = (call, args) => {
  if (args.length === 0 || !args.every((arg) => /^\d{1,9}$/.test(arg))) return;
  const [first = 1, step = 1] = args.slice(0, -1).map(Number);
  call.printLines(() => countFrom(first, Number(args.at(-1)), step || 1).map(String));
};

export const base64: Handler = (call, args) => {
  const usage: Usage = { valued: "-w --wrap -b", writes: "-o --output", operands: ["read"] };
  apply(usage, call, args);
  const options = parseUsage(usage, args);
  if (!options.has("-d -D --decode")) return;
  call.print(() => {
    const text = call.textOf(options.operands);
    return isKnown(text) ? Buffer.from(text, "base64").toString() : text;
  });
};

export const mktemp: Handler = (call, args) => {
  const options = new Options(args, { valued: "-p --suffix" });
  const [template] = options.operands;
  const inTemporary = template === undefined || options.has("-t --tmpdir");
  const directory = options.value("-p --tmpdir") ?? (inTemporary ? (call.variable("TMPDIR") ?? "/tmp") : "");
  const path = join(directory, (template ?? "tmp.XXXXXXXXXX") + (options.value("--suffix") ?? ""));
  if (options.has("-d --directory")) call.makeDirectory(path);
  else if (!options.has("-u --dry-run")) call.write(path);
  call.printLines(() => [path]);
};

export const ls: Handler = (call, args) => {
  const options = new Options(args, { valued: "-I --ignore --hide -w -T --sort --time-style" });
  const paths = options.operands.length > 0 ? options.operands : ["."];
  for (const path of paths) call.list(path);
  if (options.has("-l -R -i -s") || !isKnown(call.cwd)) return;
  call.printLines(() =>
    paths.flatMap((path) => (options.has("-d") ? [path] : namesAt(call, path, options.has("-a -A")))),
  );
};

function namesAt(call: Call, path: string, showsHidden: boolean): string[] {
  if (!call.isDirectory(path)) return [path];
  const names = call.analysis.disk.list(call.resolve(path)).map((entry) => entry.name);
  return names.filter((name) => showsHidden || !name.startsWith("."));
}

export const rev: Handler = (call, args) => {
  for (const path of args) call.read(path);
  call.print(() => {
    const text = call.textOf(args);
    return isKnown(text) ? text.replace(/.+/g, (line) => [...line].reverse().join("")) : text;
  });
};

export const translate: Handler = (call, args) => {
  const options = new Options(args);
  const [from = [], to = []] = options.operands.map(charactersOf);
  if (options.has("-c -C") || !isKnown(args.join(""))) return;
  const changes = new Map(from.map((char, index) => [char, to[index] ?? to.at(-1) ?? (options.has("-d") ? "" : char)]));
  call.print(() => {
    const text = call.input();
    call.analysis.budget.spend(text.length * 5);
    return isKnown(text) ? Array.from(text, (char) => changes.get(char) ?? char).join("") : text;
  });
};

function charactersOf(set: string): string[] {
  const ranges = unescaped(set.slice(0, 200))
    .replace("[:upper:]", "A-Z")
    .replace("[:lower:]", "a-z")
    .replace("[:space:]", " \t\n");
  const between = (_: string, first: string, last: string): string =>
    String.fromCharCode(...countFrom(first.charCodeAt(0), last.charCodeAt(0), 1));
  return [...ranges.replace(/(\w)-(\w)/g, between)];
}
