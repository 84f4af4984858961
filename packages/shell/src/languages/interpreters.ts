import { basename } from "node:path";
import type { Call } from "../programs/call.ts";
import { isListed, Options } from "../programs/options.ts";
import { apply, type FindProgram, type Handler, UNKNOWN } from "../programs/usage.ts";
import type { Language } from "./tokens.ts";

/** Follows the code given inline, else the script that is the first operand or the input. */
function interpret(call: Call, language: Language, inline: string[], operands: string[]): void {
  const [script = "-", ...rest] = operands;
  const [source, args] = inline.length > 0 ? [inline.join("\n"), operands] : [call.scriptAt(script), rest];
  if (source === undefined) apply(UNKNOWN, call, args);
  else call.followOneLiner(source, language, args);
}

export function python(call: Call, args: string[], findProgram: FindProgram): void {
  // What follows `-c CODE` or `-m MODULE` belongs to the program, options included.
  const cut = args.findIndex(
    (arg, index) => /^-[a-zA-Z]*[cm]$/.test(arg) || (!arg.startsWith("-") && !/^-[WX]$/.test(args[index - 1] ?? "")),
  );
  const end = cut < 0 ? args.length : args[cut]?.startsWith("-") ? cut + 2 : cut;
  const options = new Options(args.slice(0, end), { valued: "-c -m -W -X" });
  const rest = [...options.operands, ...args.slice(end)];
  const module = options.value("-m");
  if (module !== undefined) apply(findProgram(module) ?? UNKNOWN, call, rest);
  else if (!options.has("-V")) interpret(call, "python", options.values("-c"), rest);
}

export function node(call: Call, args: string[], findProgram: FindProgram): void {
  const options = new Options(
    args.map((arg) => (arg === "-pe" ? "-p" : arg)),
    {
      valued: "-e --eval -p --print -r --require --import --loader --env-file --input-type -C --conditions",
      stopsAtOperand: true,
    },
  );
  const [script = "", ...rest] = options.operands;
  const inline = options.values("-e --eval -p --print");
  if (options.has("-v") && args.length === 1) return;
  if (options.has("-r --require --import --loader --test --run")) call.raise("unknown");
  if (options.has("-c --check --test")) for (const path of options.operands) call.read(path);
  else if (inline.length === 0 && /^cuecard(\.[cm]?js)?$/.test(basename(script)))
    apply(findProgram("cuecard") ?? UNKNOWN, call, rest);
  else interpret(call, "javascript", inline, options.operands);
}

/** perl and ruby, whose `-i` edits the files that `-n` or `-p` loops over. */
export const lineProcessor: Handler = (call, args) => {
  const isPerl = call.name.startsWith("perl");
  const options = new Options(args, {
    valued: isPerl ? "-e -E -I" : "-e -I -r -C -E",
    attached: isPerl ? "-i -M -m -F -C -d -x" : "-i -F -W -x",
    stopsAtOperand: true,
  });
  const inline = options.values(isPerl ? "-e -E" : "-e");
  const paths = options.operands.slice(inline.length > 0 ? 0 : 1);
  if (options.has("-v -V") && inline.length === 0 && options.operands.length === 0) return;
  if (options.has("-c")) return call.read(options.operands[0] ?? "");
  if (!isPerl) call.enter(options.value("-C"));
  const loops = options.has("-n -p -a -i") || /<>|ARGF/.test(inline.join());
  const suffix = options.value("-i");
  if (suffix !== undefined) call.raise("changes");
  for (const path of loops ? paths : []) {
    call.read(path);
    if (suffix !== undefined || /\$\^I/.test(inline.join())) call.write(path);
    if (suffix) call.write(path + suffix);
  }
  interpret(
    call,
    isPerl ? "perl" : "ruby",
    inline,
    loops ? options.operands.slice(0, -paths.length || undefined) : options.operands,
  );
};

/** An interpreter that takes its code after one of `inline`. */
export function interpreter(language: Language, inline: string, checks = ""): Handler {
  return (call, args) => {
    const options = new Options(args, { valued: `${inline} -d`, stopsAtOperand: true });
    if (options.given.some(({ name }) => isListed(name, checks))) for (const path of options.operands) call.read(path);
    else interpret(call, language, options.values(inline), options.operands);
  };
}

/** `deno eval CODE`. */
export const evaluateJavaScript: Handler = (call, args) => {
  const [code = "", ...rest] = new Options(args, { stopsAtOperand: true }).operands;
  call.followOneLiner(code, "javascript", rest);
};
