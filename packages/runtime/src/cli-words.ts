import { realpathSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { type Environment, shellQuote } from "@cuecard/core";
import { findProgram } from "@cuecard/files";

/** Where a shell of the user's or the agent's would find a program. */
export function findOnPath(program: string, env: Environment): string | undefined {
  // Package runners put these on PATH for their own children, and such a shell will not have them.
  const directories = (env.PATH ?? "").split(delimiter).filter((each) => !/node_modules[\\/]\.bin$/.test(each));
  return findProgram(program, { PATH: directories.join(delimiter) });
}

/** A login shell may set PATH anew, but keeps these on it. */
const SYSTEM_DIRECTORIES = ["/usr/local/bin", "/usr/bin", "/bin"];

/** The shell words that run this copy's CLI: its bare name where the PATH of the agent's shell leads to it. */
export function cliWords(cliFile: string, env: Environment, isLoginShell = false): string {
  const isReachable = (path: string | undefined): path is string =>
    path !== undefined && (!isLoginShell || SYSTEM_DIRECTORIES.includes(dirname(path)));
  const onPath = findOnPath("cuecard", env);
  const hasNode = isReachable(findOnPath("node", env));
  // The bare name is a script that looks for node on PATH.
  if (hasNode && isReachable(onPath) && realpathSync.native(onPath) === cliFile) return "cuecard";
  const isNode = /node(\.exe)?$/.test(process.execPath);
  const node = isNode && !hasNode ? shellQuote(process.execPath) : "node";
  return `${node} ${shellQuote(cliFile)}`;
}
