import type { InstallOptions } from "../installer.ts";
import { CMD_LAUNCHER_FILE, GLOBAL_DIRECTORY, PATHS_FILE } from "./entry.ts";

/** Keeps cmd from looking for a program in the current directory, also in the `.cmd` files that npm writes. */
const NO_CURRENT_DIRECTORY = "NoDefaultCurrentDirectoryInExePath";

const PLAIN_PATH = /^[\w./-]+$/;

/** Holds the event where the host pipes it into the entry, as Cursor does. Other hosts leave it on stdin. */
export const EVENT_VARIABLE = "cuecard_event";

/**
 * What an entry does in PowerShell 5.1 and 7, on one line. It has no single quote, so that an entry can hide it from
 * other shells, and neither `$env:` nor `$_`, which Gemini CLI would fill in.
 */
export function powerShellScript(host: string, options: InstallOptions, directoryVariable?: string): string {
  const call = `& $cuecard_program $cuecard_file ${host}${options.global ? " --global" : ""}`;
  return [
    "Set-Variable ErrorActionPreference SilentlyContinue",
    `Set-Item env:${NO_CURRENT_DIRECTORY} 1`,
    ...(directoryVariable ? [`Set-Location -LiteralPath (Get-Content env:${directoryVariable})`] : []),
    ...listSearchSteps(options),
    `if ($cuecard_program) { if ($${EVENT_VARIABLE}) { $${EVENT_VARIABLE} | ${call} } else { ${call} } }`,
    "exit 0",
  ].join("; ");
}

/** The statements that set `$cuecard_program` and its first argument, `$cuecard_file`. */
function listSearchSteps({ runtime, global }: InstallOptions): string[] {
  if (global) {
    return [
      readPaths(`(Get-Content env:USERPROFILE) ${GLOBAL_DIRECTORY}/${PATHS_FILE}`),
      `if (${isMissing("$cuecard_file")}) { $cuecard_program = $null }`,
    ];
  }
  if (runtime !== undefined) {
    return [
      `$cuecard_root = if (Test-Path -LiteralPath .git) { echo . } else { ${askGit("--show-toplevel")}; echo . }`,
      `$cuecard_file = Join-Path @($cuecard_root)[0] ${quoteForPowerShell(`./${runtime}`)}`,
      `if (Test-Path -LiteralPath $cuecard_file) { $cuecard_program = ${findOnPath("node")} }`,
    ];
  }
  const hasGitDirectory = "Test-Path -LiteralPath .git -PathType Container";
  return [
    `$cuecard_git = if (${hasGitDirectory}) { echo .git } else { ${askGit("--git-common-dir")}; echo .cuecard }`,
    readPaths(`@($cuecard_git)[0] cuecard/${PATHS_FILE}`),
    `if (${isMissing("$cuecard_file")}) { $cuecard_program, $cuecard_file = ${findOnPath("cuecard-hook")} }` +
      ` elseif (!(Test-Path -LiteralPath $cuecard_program)) { $cuecard_program = ${findOnPath("node")} }`,
  ];
}

// A script file would be refused under Windows' default execution policy, so the entry reads two paths instead.
const readPaths = (parts: string): string =>
  `$cuecard_program, $cuecard_file = Get-Content -Encoding UTF8 -LiteralPath (Join-Path ${parts})`;

const isMissing = (variable: string): string => `!${variable} -or !(Test-Path -LiteralPath ${variable})`;

const findOnPath = (program: string): string => `@(Get-Command ${program} -CommandType Application)[0]`;

// git prints UTF-8, and PowerShell would read it in the console's code page.
const askGit = (option: string): string =>
  `[Console]::OutputEncoding = [Text.Encoding]::UTF8; git rev-parse ${option} 2>$null`;

/** Other characters are given by number, so that none can end the string or a comment around it. */
function quoteForPowerShell(path: string): string {
  if (PLAIN_PATH.test(path)) return path;
  return `"${path.replace(/[^\w ./-]/g, (char) => `$([char]${char.charCodeAt(0)})`)}"`;
}

/**
 * What an entry does in cmd, on one line. It has no quotes, since a host that starts cmd through Node's `spawn` puts
 * a backslash before each double one. So it cannot ask git for a path, and looks only in the current directory.
 */
export function cmdScript(host: string, options: InstallOptions): string {
  return [`set ${NO_CURRENT_DIRECTORY}=1`, ...listCmdSteps(host, options), "exit 0"].join("&");
}

function listCmdSteps(host: string, { runtime, global }: InstallOptions): string[] {
  if (global) {
    // It leaves the repository first, so that a failed `cd` cannot lead to a file there. The launcher goes back.
    return [
      "pushd %SystemRoot%",
      `cd /d %USERPROFILE%\\${toBackslashes(GLOBAL_DIRECTORY)} 2>nul`,
      `(if exist ${CMD_LAUNCHER_FILE} .\\${CMD_LAUNCHER_FILE} ${host})`,
    ];
  }
  if (runtime !== undefined) {
    if (!PLAIN_PATH.test(runtime)) return [];
    const file = `.\\${toBackslashes(runtime)}`;
    return [`(if exist ${file} ${runFromPath("node.exe", `${file} ${host}`)})`];
  }
  const launcher = `.git\\cuecard\\${CMD_LAUNCHER_FILE}`;
  // A launcher that has found cuecard ends cmd.
  return [`(if exist ${launcher} call ${launcher} ${host})`, `(${runFromPath("cuecard-hook.cmd", host)})`];
}

/** The test is for a cmd that ignores the variable above, as Wine's does. */
const runFromPath = (program: string, words: string): string => `if not exist ${program}* ${program} ${words} 2>nul`;

const toBackslashes = (path: string): string => path.replaceAll("/", "\\");
