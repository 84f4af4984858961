import { readFileSync } from "node:fs";
import type { PluginEntry } from "@cuecard/runtime";

const OPENING = "// Made by cuecard build. Do not edit it. Plugins: ";

/** The first line of a built file, which is how one is known. */
export const headerFor = (plugins: PluginEntry[]): string =>
  OPENING + JSON.stringify(plugins.map(({ specifier }) => specifier));

/** The specifiers of the plugins in a built file. Undefined where `path` is no such file. */
export function pluginsBuiltInto(path: string): string[] | undefined {
  try {
    const [line = ""] = readFileSync(path, "utf8").split("\n", 1);
    const listed: unknown = line.startsWith(OPENING) && JSON.parse(line.slice(OPENING.length));
    return Array.isArray(listed) ? listed : undefined;
  } catch {
    return undefined;
  }
}
