import { shellQuote } from "@cuecard/core";
import type { InstallOptions } from "../installer.ts";
import { ENTRY_MARK, entryScript } from "./entry.ts";
import { cmdScript, EVENT_VARIABLE, powerShellScript } from "./windows-scripts.ts";

// One line serves three shells, each of which runs its own part and passes over the others:
//
//   set cuecard_event -Description ='&CMD&rem '\'' <#'; POSIX #>; & { POWERSHELL } .# cuecard
//
// - cmd knows no single quotes. It sets a variable, runs CMD, and takes all after `rem` for a remark.
// - A POSIX shell reads `\'` as a plain quote, so `<#` lies in a string. It runs POSIX, and `#>` begins a comment.
// - PowerShell reads `\` as a plain character, so `<#` lies outside the string and begins a comment that `#>` ends.
//   Its `set` is Set-Variable, which keeps an event that the host pipes in. The dot makes the mark two arguments and
//   not a comment, since Cursor puts a closing brace after it.

const START = `set ${EVENT_VARIABLE} -Description =`;

const renderOpening = (host: string, options: InstallOptions): string => `${START}'&${cmdScript(host, options)}&rem '`;

/** The name of a built file must not end PowerShell's comment. It lies in single quotes wherever it has these signs. */
const keepInComment = (script: string): string => script.replaceAll("#>", "#''>");

/**
 * An entry that does what `entryScript` does, in a POSIX shell, in PowerShell 5.1 and 7, and in cmd. It ends with the
 * mark. `directoryVariable` names the variable that holds the project, for a host that starts hooks elsewhere.
 */
export function portableEntry(host: string, options: InstallOptions, directoryVariable?: string): string {
  const enter = directoryVariable ? `cd "\${${directoryVariable}:-.}" 2>/dev/null; ` : "";
  const posix = keepInComment(enter + entryScript(host, options));
  const powerShell = powerShellScript(host, options, directoryVariable);
  return `${renderOpening(host, options)}\\'' <#'; ${posix} #>; & { ${powerShell} } .${ENTRY_MARK}`;
}

/** The same with no comment in any shell, for a host that may append the event as a here-document. */
export function portableEntryWithoutComment(host: string, options: InstallOptions): string {
  const posix = keepInComment(shellQuote(entryScript(host, options)));
  // sh gets PowerShell's part as an argument that it never reads.
  const powerShell = shellQuote(`#>; & { ${powerShellScript(host, options)} } '${ENTRY_MARK}`);
  return `${renderOpening(host, options)}\\'' <#'; exec sh -c ${posix} ${powerShell}`;
}

/** For a host that takes a command of its own for Windows. It runs in PowerShell and in cmd. */
export function windowsEntry(host: string, options: InstallOptions): string {
  return `${renderOpening(host, options)}; & { ${powerShellScript(host, options)} } .${ENTRY_MARK}`;
}

export const runsInWindowsShells = (entry: string): boolean => entry.startsWith(START);
