import { translateCmd } from "../languages/cmd.ts";
import type { Call } from "./call.ts";
import { apply, type Handler, UNKNOWN } from "./usage.ts";

/** The options of `pwsh` that take a value. Any may be cut short. */
const VALUED = ["executionpolicy", "windowstyle", "inputformat", "outputformat", "configurationname", "settingsfile"];
const VALUED_ALIASES = /^(ep|if|of|w|o)$/;

/** `pwsh` and `powershell`. */
export const powerShell: Handler = (call, args) => {
  for (let at = 0; at < args.length; at++) {
    const option = /^(?:--?|\/)([a-z]+)$/i.exec(args[at] ?? "")?.[1]?.toLowerCase();
    const rest = args.slice(at + 1);
    if (option === undefined) {
      // The first operand is a script to `pwsh`, and a command to Windows PowerShell.
      if (args[at] === "-") break;
      if (call.name.toLowerCase() === "powershell") call.runPowerShell(args.slice(at).join(" "));
      else runScriptFile(call, args.slice(at));
      return;
    }
    if ("command".startsWith(option)) return call.runPowerShell(rest[0] === "-" ? call.input() : rest.join(" "));
    if (option === "cwa" || option === "commandwithargs") return call.runPowerShell(rest[0] ?? "", rest.slice(1));
    if ("file".startsWith(option)) return runScriptFile(call, rest);
    if ("encodedcommand".startsWith(option) || option === "ec") return runEncoded(call, rest[0] ?? "");
    if ("version".startsWith(option) && rest.length === 0) return;
    if (option === "wd" || (option.length > 1 && "workingdirectory".startsWith(option))) call.enter(args[++at]);
    else if (
      VALUED_ALIASES.test(option) ||
      (option.length > 1 && [...VALUED, "version"].some((name) => name.startsWith(option)))
    )
      at++;
  }
  call.runPowerShell(call.input());
};

function runScriptFile(call: Call, [path = "-", ...args]: string[]): void {
  const source = call.scriptAt(path.replaceAll("\\", "/"));
  if (source === undefined) apply(UNKNOWN, call, args);
  else call.runPowerShell(source, args);
}

function runEncoded(call: Call, encoded: string): void {
  if (/^[\w+/=]+$/.test(encoded)) call.runPowerShell(Buffer.from(encoded, "base64").toString("utf16le"));
  else call.raise("unknown");
}

/** `cmd /c`, whose switch Git Bash needs to be written `//c`. */
export const cmd: Handler = (call, args) => {
  const at = args.findIndex((arg) => /^\/{1,2}[ck]$/i.test(arg));
  if (at < 0) return apply(UNKNOWN, call, args);
  const words = args.slice(at + 1);
  const quote = (word: string): string => (words.length > 1 && /\s/.test(word) ? `"${word}"` : word);
  call.runShell(translateCmd(words.map(quote).join(" ")));
};
