import { realpathSync } from "node:fs";
import { delimiter, dirname, relative } from "node:path";
import { type Environment, shellQuote } from "@cuecard/core";
import { quoteWindowsPath } from "@cuecard/core/internal";
import { findProgram, readTextFile, realPath } from "@cuecard/files";

const isWindows = (): boolean => process.platform === "win32";

/** Where a shell of the user's or the agent's would find a program. */
export function findOnPath(program: string, env: Environment): string | undefined {
  // Package runners put these on PATH for their own children, and such a shell will not have them.
  const isLasting = (directory: string): boolean => !/node_modules[\\/]\.bin$/.test(directory);
  const directories = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isLasting);
  return findProgram(program, { PATH: directories.join(delimiter) });
}

/** A login shell may set PATH anew, but keeps these on it. */
const SYSTEM_DIRECTORIES = ["/usr/local/bin", "/usr/bin", "/bin"];

/** The shell words that run this copy's CLI: its bare name where the PATH of the agent's shell leads to it. */
export function cliWords(cliFile: string, env: Environment, isLoginShell = false): string {
  const isReachable = (path: string | undefined): path is string =>
    path !== undefined && (isWindows() || !isLoginShell || SYSTEM_DIRECTORIES.includes(dirname(path)));
  // PowerShell would take a bare name for npm's cuecard.ps1, which Windows' default policy refuses to run.
  const name = isWindows() ? "cuecard.cmd" : "cuecard";
  const onPath = findOnPath(name, env);
  const hasNode = isReachable(findOnPath("node", env));
  // The bare name is a script that looks for node on PATH.
  if (hasNode && isReachable(onPath) && leadsTo(onPath, cliFile)) return name;
  const quote = isWindows() ? quoteWindowsPath : shellQuote;
  const isNode = /node(\.exe)?$/.test(process.execPath);
  const node = isNode && !hasNode ? quote(process.execPath) : "node";
  return `${node} ${quote(cliFile)}`;
}

/** On Windows npm makes no link, but a batch file that names the script. */
function leadsTo(program: string, file: string): boolean {
  if (!isWindows()) return realpathSync.native(program) === file;
  return readTextFile(program)?.includes(`\\${relative(realPath(dirname(program)), file)}"`) === true;
}
