import type { Action, Environment } from "@cuecard/core";
import { Analysis } from "./analysis/analysis.ts";
import { MAX_COMMAND_LENGTH } from "./analysis/budget.ts";
import { mentionText } from "./analysis/mentions.ts";
import { initialScope, type Runner } from "./analysis/scope.ts";
import { runProgram } from "./programs/run-program.ts";
import { runSource } from "./syntax/control-flow.ts";

const MAX_DIRECTORIES = 4;
const MANY_FILES = 1000;

// Codex applies this form itself, whichever shell it uses, and PowerShell has no such syntax.
const PATCH_DOCUMENT = /^\s*(cd [^\n&]+&& *)?apply_?patch +<</;

/** The parts of the analysis that most commands do not need. */
export type OtherLanguages = Pick<Runner, "runPowerShell" | "followOneLiner">;

export interface AnalyzeOptions {
  /** The absolute directory in which the command starts. */
  cwd: string;
  /** The environment, which gives the home and temporary directories. The default is that of this process. */
  env?: Environment | undefined;
  /** The shell that runs the command. The default is bash. */
  dialect?: Action["dialect"] | undefined;
}

export function analyzeWith(languages: OtherLanguages, command: string, options: AnalyzeOptions): Action {
  const { cwd, dialect, env = process.env } = options;
  const analysis = new Analysis(command, cwd, env);
  const runner: Runner = { ...languages, runProgram, runBash: runSource };
  const run = dialect === "powershell" && !PATCH_DOCUMENT.test(command) ? runner.runPowerShell : runner.runBash;
  try {
    run(command, {
      analysis,
      runner,
      scope: initialScope(cwd, env),
      input: analysis.input,
      output: analysis.flow.screen,
    });
  } catch {
    analysis.understood = false;
    // It may be the size of the tree that was too much, and then the command's text does not name what it changes.
    if (analysis.disk.listedCount > MANY_FILES) analysis.addUnlistedWrites({ paths: [...analysis.directories] });
  }
  if (!analysis.understood) giveUp(command, analysis);
  return { ...analysis.toAction(), ...(dialect && { dialect }) };
}

function giveUp(command: string, analysis: Analysis): void {
  analysis.addProgram([command.slice(0, 200)], "unknown");
  // Of a huge command only the ends are looked at, which is where a target is named.
  const isHuge = command.length > 2 * MAX_COMMAND_LENGTH;
  const text = isHuge ? `${command.slice(0, MAX_COMMAND_LENGTH)}\n${command.slice(-MAX_COMMAND_LENGTH)}` : command;
  for (const directory of [...analysis.directories].slice(0, MAX_DIRECTORIES)) {
    // A fresh analysis, since this one may have spent its budget.
    const fresh = new Analysis(command, analysis.cwd, analysis.env);
    const plain = text.replaceAll("\ufdd0", " ");
    mentionText(fresh, directory, plain);
    // To PowerShell and cmd.exe, a backslash separates the parts of a path.
    if (plain.includes("\\")) mentionText(fresh, directory, plain.replaceAll("\\", "/"));
    for (const path of fresh.mentions) analysis.mentions.add(path);
  }
}
