import { realpathSync } from "node:fs";
import { delimiter } from "node:path";
import { type Environment, shellQuote } from "@cuecard/core";
import { findProgram } from "@cuecard/files";

/** Where a shell of the user's or the agent's would find a program. */
export function findOnPath(program: string, env: Environment): string | undefined {
  // Package runners put these on PATH for their own children, and such a shell will not have them.
  const directories = (env.PATH ?? "").split(delimiter).filter((each) => !/node_modules[\\/]\.bin$/.test(each));
  return findProgram(program, { PATH: directories.join(delimiter) });
}

/** The shell words that run this copy's CLI: its bare name where PATH leads to it. */
export function cliWords(cliFile: string, env: Environment): string {
  const onPath = findOnPath("cuecard", env);
  if (onPath && realpathSync.native(onPath) === cliFile) return "cuecard";
  const isNode = /node(\.exe)?$/.test(process.execPath);
  const node = isNode && !findOnPath("node", env) ? shellQuote(process.execPath) : "node";
  return `${node} ${shellQuote(cliFile)}`;
}
