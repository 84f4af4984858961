import { basename } from "node:path";
import { glob } from "../../patterns/glob.ts";
import { hasWildcard } from "../../patterns/pattern.ts";
import type { Call } from "../call.ts";
import { copyTo, rsync } from "../copying.ts";
import { CHANGES, type Handler, LOOKS, type Table } from "../usage.ts";
import { cmd, powerShell } from "../windows-shells.ts";

/** Splits the arguments of a program whose switches begin with a slash, or with two in Git Bash. */
function parseSwitches(args: string[]): { operands: string[]; has: (pattern: RegExp) => boolean } {
  const isSwitch = (arg: string): boolean => /^\/{1,2}[a-z-]+\+?(:[^/]*)?$/i.test(arg);
  const switches = args.filter(isSwitch).map((arg) => arg.replace(/^\/+|:.*/g, "").toLowerCase());
  const operands = args.filter((arg) => !isSwitch(arg)).map((arg) => arg.replaceAll("\\", "/"));
  return { operands, has: (pattern) => switches.some((name) => pattern.test(name)) };
}

function expand(call: Call, path: string): string[] {
  return hasWildcard(path) ? glob(path.replace(/\*\.\*$/, "*"), call, true) : [path];
}

const xcopy: Handler = (call, args) => {
  const { operands, has } = parseSwitches(args);
  const [source = "", target = "."] = operands;
  if (has(/^l$/)) return;
  call.raise("changes");
  for (const path of expand(call, source)) {
    const isInside =
      hasWildcard(source) || (!call.isDirectory(path) && (target.endsWith("/") || call.isDirectory(target)));
    call.read(path);
    copyTo(call, path, isInside ? `${target}/${basename(path)}` : target);
  }
};

const robocopy: Handler = (call, args) => {
  // What follows `/XD` or `/XF` is left out of the copy, and is no file to take.
  const cut = args.findIndex((arg) => /^\/{1,2}x[df]$/i.test(arg));
  const [source = "", target = "", ...names] = parseSwitches(cut < 0 ? args : args.slice(0, cut)).operands;
  const excluded = cut < 0 ? [] : parseSwitches(args.slice(cut)).operands;
  const { has } = parseSwitches(args);
  if (has(/^l$/)) return;
  const flags = [...(has(/^(mir|purge)$/) ? ["--delete"] : []), ...(has(/^move?$/) ? ["--remove-source-files"] : [])];
  const prefix = has(/^(s|e|mir)$/) ? `${source}/**` : source;
  const sources = names.length > 0 ? names.flatMap((name) => glob(`${prefix}/${name}`, call, true)) : [`${source}/`];
  call.raise("changes");
  for (const path of sources) {
    const destination = `${target}${path.slice(source.length)}`;
    rsync(call, [...flags, ...excluded.map((name) => `--exclude=${name}`), "--", path, destination]);
  }
};

/** `attrib` and `icacls` only report, unless they are given something to set. */
const changePermissions: Handler = (call, args) => {
  const isSetting = (arg: string): boolean =>
    /^[+-][a-z]$|^\/{1,2}(grant|deny|remove|reset|set|inheritance|f$)/i.test(arg);
  if (!args.some(isSetting)) return;
  const { operands, has } = parseSwitches(args.filter((arg) => !isSetting(arg)));
  call.raise("changes");
  for (const path of expand(call, operands[0] ?? "*")) call[has(/^[str]$/) ? "writeTree" : "write"](path);
};

const findstr: Handler = (call, args) => {
  const { operands, has } = parseSwitches(args);
  call.isQuiet = has(/^m$/);
  for (const path of operands.slice(has(/^[cg]$/) ? 0 : 1).flatMap((each) => expand(call, each))) call.read(path);
};

/** The shells of Windows, and the programs that come with it. */
export const windowsTools = (): Table => ({
  "pwsh powershell": powerShell,
  cmd,
  xcopy,
  robocopy,
  "attrib icacls takeown": changePermissions,
  findstr,
  "where tasklist systeminfo ipconfig chcp cygpath wslpath": LOOKS,
  "taskkill setx": CHANGES,
});
