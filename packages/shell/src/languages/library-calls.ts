import { isKnown } from "../analysis/unknowns.ts";
import type { Call } from "../programs/call.ts";
import { copyTo } from "../programs/copying.ts";
import { isListed } from "../programs/options.ts";
import type { Behaviour } from "./functions.ts";

/** What is known of an expression in a one-liner. */
export interface Value {
  /** The string that it is, which may hold unknowns. */
  text?: string | undefined;
  /** The name that it goes by, such as `fs` or `writeFileSync`. */
  name?: string | undefined;
  /** The name before the dot. */
  owner?: string | undefined;
  /** Whether it is a path object, whose methods act on it. */
  isPath?: boolean | undefined;
  /** The elements, where it is a list. */
  items?: Value[] | undefined;
  /** The string literals that it is made of, where it is not one itself. */
  literals?: Value[];
  /** The parameter that it is given for, as in `mode="w"`. */
  keyword?: string | undefined;
}

/** Records what a call of a library function does. `pathOf` gives a value's text, or an unknown. */
export function applyBehaviour(
  call: Call,
  behaviour: Behaviour,
  args: Value[],
  pathOf: (value?: Value) => string,
): void {
  const named = (keywords: string): Value | undefined => args.find((arg) => isListed(arg.keyword ?? "", keywords));
  const [first, second] = [named("src path") ?? args[0], named("dst") ?? args[1]];
  switch (behaviour) {
    case "open":
      open(call, args, pathOf);
      break;
    case "read":
      call.read(first?.text ?? "");
      break;
    case "write":
      call.write(pathOf(first));
      break;
    case "remove":
      for (const item of first?.items ?? [first]) call.removeTree(pathOf(item));
      break;
    case "directory":
      call.makeDirectory(pathOf(first));
      break;
    case "link":
      call.write(pathOf(second));
      break;
    case "copy":
    case "move": {
      const [from, to] = [pathOf(first), pathOf(second)];
      call[behaviour === "move" ? "removeTree" : "read"](from);
      const isInside = call.isDirectory(to) && !call.isDirectory(from);
      copyTo(call, from, isInside ? `${to}/${from.split("/").at(-1)}` : to);
      break;
    }
    case "all":
    case "removeAll": {
      const change = behaviour === "all" ? "write" : "remove";
      const paths = args.filter((arg) => !arg.keyword && !/^(\d|undef)/.test(arg.name ?? ""));
      for (const path of paths.length > 0 ? paths : [undefined]) call[change](pathOf(path));
      break;
    }
    case "run": {
      const words = args
        .filter((arg) => !arg.keyword && (arg === first || arg.items || arg.text !== undefined))
        .flatMap((arg) => arg.items ?? [arg]);
      if (words.length === 1) call.runShell(pathOf(words[0]));
      else call.run(words.map(pathOf));
    }
  }
}

export function isMode(value: Value | undefined): boolean {
  return /^[rwaxbtc+]{1,3}(:.*)?$/.test(value?.text ?? "");
}

function open(call: Call, args: Value[], pathOf: (value?: Value) => string): void {
  // Perl puts a handle first, and the mode before the path or joined to it.
  const modeAt = args.findIndex((arg, index) => index > 0 && /^\s*(\+?[<>]|\||-\|)/.test(arg.text ?? ""));
  if (modeAt > 0) {
    const [, mode = "", joined = ""] = /^\s*([+<>|-]+)(?::\S*)?\s*(.*)/s.exec(args[modeAt]?.text ?? "") ?? [];
    const path = joined.trim() || pathOf(args[modeAt + 1]);
    if (mode.includes("|")) call.runShell(path);
    else call[mode === "<" ? "read" : "write"](path);
    return;
  }
  const [file, second] = args.filter((arg) => !arg.keyword);
  const target = args.find((arg) => arg.keyword === "file") ?? file;
  const mode = args.find((arg) => arg.keyword === "mode" || arg.keyword === "flags") ?? second;
  if (!mode || /^r[bt]?(:.*)?$/.test(mode.text ?? "") || mode.name === "O_RDONLY") call.read(target?.text ?? "");
  else if (mode.text !== undefined && isKnown(mode.text) && !isMode(mode)) call.read(mode.text);
  else call.write(pathOf(target));
}
