import { basename, dirname } from "node:path/posix";

const TOKEN = /\d?>>?&\d|\d?>>?|<|&&|\|\||[&|()\n]|(?:"[^"\n]*"?|\^.|[^\s&|<>()"])+/g;
const SEPARATOR = /^(&&|\|\||[&|\n])$/;

/** The commands of cmd.exe that only print, or change only its own state. */
const QUIET = /^(rem|::.*|cls|ver|vol|title|color|pause|chcp|setlocal|endlocal|exit|goto|timeout)$/;

/** Its commands that act as a Unix program does, once their switches are taken off. */
const EQUIVALENTS: Record<string, string> = {
  type: "cat",
  dir: "ls",
  md: "mkdir",
  mkdir: "mkdir",
  cd: "cd",
  chdir: "cd",
  pushd: "pushd",
  popd: "popd",
  copy: "cp",
  move: "mv",
};

/** A command line of cmd.exe as bash source that does the same to files. Every branch of an `if` is kept. */
export function translateCmd(line: string): string {
  // Windows has no hidden names for a wildcard to skip.
  const lines = ["shopt -s dotglob\n"];
  let tokens: string[] = [];
  let openBlocks = 0;
  const unwrapped = line.replace(/^"(".*)"$/s, "$1");
  for (const token of [...(unwrapped.match(TOKEN) ?? []), "\n"]) {
    // A bracket is plain text, unless it opens a block where a command may begin, or closes one.
    if (token === "(" && beginsCommand(tokens)) openBlocks++;
    else if (SEPARATOR.test(token) || (token === ")" && openBlocks > 0)) {
      if (token === ")") openBlocks--;
      lines.push(translateCommand(tokens), /^(&&|\|\|?)$/.test(token) ? ` ${token} ` : "\n");
      tokens = [];
    } else tokens.push(token);
  }
  return lines.join("");
}

function beginsCommand(tokens: string[]): boolean {
  const isAfterCondition = /^@?if$/i.test(tokens[0] ?? "") && tokens.length < 8;
  return tokens.length === 0 || isAfterCondition || /^(do|else)$/i.test(tokens.at(-1) ?? "");
}

function translateCommand(tokens: string[]): string {
  const words: string[] = [];
  const redirections: string[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    if (!/^\d?[<>]/.test(token)) words.push(unquote(token));
    else if (!token.includes("&")) {
      const target = unquote(tokens[++at] ?? "");
      redirections.push(`${token} ${/^nul$/i.test(target) ? "/dev/null" : quote(target)}`);
    }
  }
  return [translateWords(words), ...redirections].join(" ");
}

function translateWords([first = "", ...args]: string[]): string {
  const name = first.replace(/^@/, "").toLowerCase();
  const switches = args.filter((arg) => /^(\/[a-z-]{1,2}(:\S*)?)+$/i.test(arg));
  const has = (letter: string): boolean => switches.some((each) => each.toLowerCase().includes(`/${letter}`));
  const operands = args.filter((arg) => !switches.includes(arg));
  const paths = operands.map(toPathWord);
  const [source = "", target = ""] = operands.map((path) => path.replaceAll("\\", "/"));

  if (name === "" || QUIET.test(name)) return ":";
  if (/^echo\.?$/.test(name)) return `echo ${args.map(quote).join(" ")}`;
  if (name === "set")
    return operands.length > 0
      ? `export ${quote(operands.join(" ").replace(/^\w+/, (key) => key.toUpperCase()))}`
      : "printenv";
  if (name === "call" || name === "else") return translateWords(args);
  if (name === "start") return translateWords(args.slice(args.findIndex((arg) => arg !== "" && !arg.startsWith("/"))));
  if (name === "if") return `if test 1; then ${translateWords(skipCondition(args))}; fi`;
  if (name === "for") return translateLoop(args);
  if (name === "del" || name === "erase")
    return operands.map((path) => translateDelete(path, has("s"))).join("; ") || ":";
  if (name === "rd" || name === "rmdir") return `${has("s") ? "rm -r" : "rmdir"} ${paths.join(" ")}`;
  if (name === "ren" || name === "rename") {
    return `for file in ${paths[0]}; do mv "$file" ${quote(`${dirname(source)}/${target}`)}; done`;
  }
  if (name === "mklink") return `ln -sT ${quote(target)} ${quote(source)}`;
  if (!Object.hasOwn(EQUIVALENTS, name)) return [name.replace(/\.(exe|cmd)$/, ""), ...args].map(toPathWord).join(" ");
  const needsTarget = (name === "copy" || name === "move") && paths.length === 1;
  return [EQUIVALENTS[name], ...paths, ...(needsTarget ? ["."] : [])].join(" ");
}

function skipCondition(args: string[]): string[] {
  const words = args.slice(args.findIndex((arg) => !/^(\/i|not)$/i.test(arg)));
  if (/^(exist|defined|errorlevel)$/i.test(words[0] ?? "")) return words.slice(2);
  return words.slice(words[0]?.includes("==") ? 1 : 3);
}

/** `for %f in (*.txt) do del %f`. With `/r` the names are looked for at every depth. */
function translateLoop(args: string[]): string {
  const variable = args.find((arg) => /^%{1,2}[a-z]$/i.test(arg)) ?? "%";
  const prefix = /^\/r$/i.test(args[0] ?? "") ? "**/" : "";
  const items = args.slice(args.indexOf("(") + 1, args.indexOf(")")).map((item) => toPathWord(prefix + item));
  const body = args
    .slice(args.findIndex((arg) => /^do$/i.test(arg)) + 1)
    .map((word) => word.replaceAll(variable, "%ITEM%"));
  return `for ITEM in ${items.join(" ")}; do ${translateWords(body)}; done`;
}

/** `del` takes the files of a directory, and with `/s` those of that name at every depth. */
function translateDelete(operand: string, isDeep: boolean): string {
  const path = operand.replaceAll("\\", "/");
  const depth = isDeep ? "" : "-maxdepth 1";
  const named = `find ${quote(path)} ${depth} -type f -delete`;
  const matching = `find ${quote(dirname(path))} ${depth} -type f -iname ${quote(basename(path).replace(/^\*\.\*$/, "*"))} -delete`;
  if (/[*?]/.test(path)) return matching;
  if (path.includes("%")) return `rm ${quote(path)}`;
  return isDeep ? `${named}; ${matching}` : named;
}

function unquote(token: string): string {
  return token.replace(/"|\^(.)/g, "$1");
}

/** A word for bash in which only `%NAME%` is expanded. */
function quote(word: string): string {
  const escaped = word.replace(/[\\"$`]/g, "\\$&");
  return `"${escaped.replace(/%(\w+)%/g, (_, name: string) => (/^cd$/i.test(name) ? "$PWD" : `\${${name.toUpperCase()}}`))}"`;
}

/** The same, with forward slashes and with its wildcards left to bash. */
function toPathWord(word: string): string {
  const parts = word
    .replaceAll("\\", "/")
    .replace(/\*\.\*$/, "*")
    .split(/([*?]+)/);
  return parts.map((part, index) => (index % 2 === 1 ? part : quote(part))).join("");
}
