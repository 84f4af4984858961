import { dirname, join, sep } from "node:path";
import type { Environment } from "@cuecard/core";
import { CMD_LAUNCHER_FILE, PATHS_FILE } from "@cuecard/hosts/install";
import type { Scope } from "@cuecard/runtime";

/** The files beside the launcher at `path` that entries use in cmd and in PowerShell. */
export function listWindowsLaunchers(path: string): string[] {
  return [CMD_LAUNCHER_FILE, PATHS_FILE].map((name) => join(dirname(path), name));
}

/** The text of each of those files, by its path. */
export function renderWindowsLaunchers(
  path: string,
  hookFile: string,
  scope: Scope,
  env: Environment,
): Record<string, string> {
  return {
    [join(dirname(path), CMD_LAUNCHER_FILE)]: renderCmdLauncher(hookFile, scope, env),
    [join(dirname(path), PATHS_FILE)]: `${process.execPath}\n${hookFile}\n`,
  };
}

function renderCmdLauncher(hookFile: string, scope: Scope, env: Environment): string {
  const [node, file] = [process.execPath, hookFile].map((each) => quoteForBatch(each, env));
  const isAscii = /^[ -~]*$/.test(`${node}${file}`);
  const lines = [
    "@echo off",
    "rem Written by cuecard init, so that hooks run the copy of cuecard that ran it.",
    // chcp would read the event from stdin.
    ...(isAscii ? [] : ['"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul']),
    // The global entry has left the repository to come here.
    ...(scope === "global" ? ["popd"] : []),
    `if not exist ${file} exit /b 0`,
    `if not exist ${node} exit /b 0`,
    `${node} ${file} %1${scope === "global" ? " --global" : ""}`,
    "exit 0",
  ];
  return lines.map((line) => `${line}\r\n`).join("");
}

/** cmd reads a file in the console's code page, but a variable in any. Most names that are not ASCII are the user's. */
function quoteForBatch(path: string, { USERPROFILE: home }: Environment): string {
  const isInHome = home !== undefined && path.startsWith(home + sep);
  const rest = isInHome ? path.slice(home.length) : path;
  return `"${isInHome ? "%USERPROFILE%" : ""}${rest.replaceAll("%", "%%")}"`;
}
