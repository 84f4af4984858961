import { COST } from "../analysis/budget.ts";
import { FileAccess } from "../analysis/file-access.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { isListed } from "../programs/options.ts";
import { callBlock } from "./blocks.ts";
import { bindParameters } from "./cmdlets/binding.ts";
import { type Cmdlet, CmdletCall } from "./cmdlets/cmdlet.ts";
import { findCmdlet } from "./cmdlets/index.ts";
import { runNative, toWords } from "./native.ts";
import { toPath } from "./paths.ts";
import type { Argument, Session } from "./session.ts";
import { parseScript } from "./syntax/parser.ts";
import { isKind, toText, type Value } from "./values.ts";

/** Aliases of cmdlets on Windows, and programs of their own elsewhere. */
const ALSO_PROGRAMS = "rm cp mv ls cat mkdir rmdir tee sort diff kill ps sleep curl wget";

/** Follows one command of a pipeline: a script block, a function, a cmdlet, a script or a program. */
export function runCommand(
  command: Value,
  args: Argument[],
  piped: Value[] | undefined,
  session: Session,
  isDotted: boolean,
): Value[] {
  session.analysis.budget.spend(COST.command / 2);
  if (isKind(command, "block")) return callBlock(command.block, args, piped, session, isDotted);
  const spelled = toText(command).replace(/^Microsoft\.PowerShell\.\w+\\/i, "");
  const name = session.aliases.get(spelled.toLowerCase()) ?? spelled;
  const lowerName = name.toLowerCase();

  const block = session.functions.get(lowerName);
  if (block) return callBlock(block, args, piped, session, isDotted);
  if (lowerName === "cd..") return runCommand("cd", [{ value: ".." }], piped, session, isDotted);

  const [fullName, cmdlet] = findCmdlet(lowerName) ?? [];
  if (fullName && cmdlet && !isMeantAsProgram(lowerName, cmdlet, args, piped)) {
    const locations = cmdlet.runsOnce ? [session.location] : session.locations;
    return locations.flatMap((location) => runCmdlet(fullName, cmdlet, args, piped, location, session));
  }

  const path = toPath(name, session);
  // The script of a Python environment only sets variables.
  if (/\/(Scripts|bin)\/Activate\.ps1$/i.test(path)) return [];
  const script = findWrittenScript(path, session);
  if (script !== undefined) return callBlock(parseScript(script, session.analysis), args, piped, session, isDotted);
  return session.locations.flatMap((location) => runNative(path, args, piped, location, session));
}

/** `rm -rf dist` and `ls -la` are judged as the programs, whichever system it is. */
function isMeantAsProgram(name: string, cmdlet: Cmdlet, args: Argument[], piped: Value[] | undefined): boolean {
  if (name === "sc") return /^(query|queryex|qc|start|stop|config|create|delete)$/i.test(toText(args[0]?.value));
  if (!isListed(name, ALSO_PROGRAMS)) return false;
  const words = args.map(({ parameter, value }) => (parameter === undefined ? toText(value) : `-${parameter}`));
  if (name === "curl" || name === "wget")
    return !words.some((word) => /^-(uri|outfile|method|usebasic\w*)$/i.test(word));
  if (!bindParameters(cmdlet, args).isValid || words.some((word) => word.startsWith("--"))) return true;
  return piped === undefined && words.some((word) => /^-[a-qs-z]$/i.test(word));
}

function runCmdlet(
  name: string,
  cmdlet: Cmdlet,
  args: Argument[],
  piped: Value[] | undefined,
  location: string,
  session: Session,
): Value[] {
  const call = new CmdletCall(name, bindParameters(cmdlet, args), piped, location, session);
  const isDryRun = cmdlet.effect === "changes" && call.isSurelyOn("WhatIf");
  if (!isDryRun) call.raise(cmdlet.effect ?? "none");
  const output = (isDryRun ? undefined : cmdlet.run(call)) ?? [];
  // A word that fits no known parameter may be a path.
  if (call.effect !== "none") for (const value of call.surplus) call.mention(toPath(value, session));

  const variable = call.text("OutVariable");
  if (variable) session.setVariable(variable.toLowerCase(), output);
  session.recordCall(call, toWords(args));
  return output;
}

/** The text of a PowerShell script that this command wrote. One already on disk is not followed. */
function findWrittenScript(path: string, session: Session): string | undefined {
  if (!/\.ps1$/i.test(path) || !isKnown(path)) return undefined;
  const absolute = new FileAccess(session.analysis, session.location).resolve(path);
  return session.analysis.disk.madeFiles.get(absolute)?.();
}
