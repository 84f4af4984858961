import { existsSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { shellQuote } from "@cuecard/core";

export function findOnPath(program: string): string | undefined {
  // Package runners put these on PATH for their own children, and the user's or agent's shell will not have them.
  const directories = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((each) => isAbsolute(each) && !/node_modules[\\/]\.bin$/.test(each));
  return directories.map((directory) => join(directory, program)).find((path) => existsSync(path));
}

/** The shell words that run this copy's CLI: its bare name where PATH leads to it. */
export function cliWords(cliFile: string): string {
  const onPath = findOnPath("cuecard");
  if (onPath && realpathSync.native(onPath) === cliFile) return "cuecard";
  const isNode = /node(\.exe)?$/.test(process.execPath);
  return `${isNode && !findOnPath("node") ? shellQuote(process.execPath) : "node"} ${shellQuote(cliFile)}`;
}
