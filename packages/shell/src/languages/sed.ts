import { isKnown, isWhollyUnknown } from "../analysis/unknowns.ts";
import type { Call } from "../programs/call.ts";
import { Options } from "../programs/options.ts";
import type { Handler } from "../programs/usage.ts";

export const sed: Handler = (call, args) => {
  // BSD's `-i ''`, and GNU's abbreviations of `--in-place`.
  const plain = args
    .filter((arg, index) => arg !== "" || !/^-[a-zA-Z]*[iI]$/.test(args[index - 1] ?? ""))
    .map((arg) => arg.replace(/^--i[a-z-]*/, "--in-place"));
  const options = new Options(plain, { valued: "-e --expression -f --file -l", attached: "-i -I" });
  const paths = [...options.operands];
  const scripts = options.has("-e --expression -f --file") ? options.values("-e --expression") : paths.splice(0, 1);
  for (const file of options.values("-f --file")) {
    call.read(file);
    scripts.push(call.analysis.unknowns.reveal(call.textOf([file])));
  }
  if (scripts.some(isWhollyUnknown)) call.raise("unknown");
  followScript(call, scripts.join("\n"));
  // Also with no files: a list that is empty now may not be when it runs.
  if (options.has("-i -I --in-place")) call.raise("changes");
  const suffix = options.value("-i -I --in-place");
  for (const path of paths) {
    call.read(path);
    if (options.has("-i -I --in-place")) call.write(path);
    if (suffix) call.write(path + suffix);
  }
};

/** Finds the commands of a script that write a file or run a program. */
function followScript(call: Call, script: string): void {
  let at = 0;
  const restOfLine = (): string => {
    const end = script.includes("\n", at) ? script.indexOf("\n", at) : script.length;
    const text = script.slice(at, end).trim();
    at = end;
    return text;
  };
  const skipPast = (delimiter: string | undefined, isExpression: boolean): void => {
    for (let inBracket = false; at < script.length; ) {
      const char = script[at++];
      if (char === "\\" && !inBracket) at++;
      else if (char === delimiter && !inBracket) return;
      else if (isExpression && (char === "[" || char === "]")) inBracket = char === "[";
    }
  };

  while (at < script.length) {
    const command = script.charAt(at++);
    if (command === "/") skipPast("/", true);
    else if (command === "\\") skipPast(script[at++], true);
    else if (command === "s" || command === "y") {
      const delimiter = script[at++];
      skipPast(delimiter, command === "s");
      skipPast(delimiter, false);
      // A `w` flag is then read as the command of that name.
      for (; /[gpiImMe\d]/.test(script.charAt(at)); at++) if (script[at] === "e") call.mention(script);
    } else if (command === "w" || command === "W") call.write(restOfLine());
    else if (command === "r" || command === "R") call.read(restOfLine());
    else if (command === "e") {
      const source = restOfLine();
      if (source && isKnown(source)) call.runShell(source);
      else call.raise("unknown");
    } else if ("aic#".includes(command)) {
      while (restOfLine().endsWith("\\")) at++;
    } else if (":btT".includes(command)) {
      while (at < script.length && !";\n}".includes(script.charAt(at))) at++;
    }
  }
}
