import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

export const PARSER_PACKAGE = "@vscode/tree-sitter-wasm";
export const PARSER_FIX = "Install the cuecard package and run `cuecard map init` with it.";

/** False in a file made by `cuecard build`. It looks where Node would, since Node's own resolver is slow to start. */
export function hasParsers(): boolean {
  for (let folder = fileURLToPath(import.meta.url); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(`${dirname(folder)}/node_modules/${PARSER_PACKAGE}`)) return true;
  }
  return process.versions.pnp !== undefined;
}
