import { isDeepStrictEqual } from "node:util";
import { parse } from "jsonc-parser";
import type { InstallOptions, Patch } from "../installer.ts";
import { asFields, asText, type Fields } from "../shared/fields.ts";
import { ENTRY_MARK } from "./entry.ts";
import { jsonPatch } from "./json-patch.ts";
import { append, remove } from "./json-text.ts";
import { readIfPossible } from "./read-settings.ts";

/** A host's hooks, in the format that Copilot and Cursor share: a version, and a plain list for each event. */
export interface FlatHookTable {
  events: string[];
  /** The key of a handler that holds its command for a POSIX shell. */
  commandKey: string;
  makeHandler(options: InstallOptions): Fields;
}

interface Registered {
  event: string;
  index: number;
  handler: Fields;
}

function findRegistered(text: string, { commandKey }: FlatHookTable): Registered[] {
  // The mark may lie inside the command's last quotes.
  const isOurs = ({ handler }: Registered): boolean =>
    (asText(handler[commandKey]) ?? "").replace(/'$/, "").endsWith(ENTRY_MARK);
  return Object.entries(asFields(asFields(parse(text)).hooks)).flatMap(([event, list]) => {
    const handlers = Array.isArray(list) ? list.map(asFields) : [];
    return handlers.map((handler, index) => ({ event, index, handler })).filter(isOurs);
  });
}

/** The distinct shell commands of cuecard's entries in the file at `path`. */
export function readFlatEntries(path: string, table: FlatHookTable): string[] {
  const registered = findRegistered(readIfPossible(path), table);
  return [...new Set(registered.map(({ handler }) => String(handler[table.commandKey])))];
}

export function flatHooksPatch(file: string, table: FlatHookTable): Patch {
  function removeEntries(text: string, entries: Registered[]): string {
    return entries.reduceRight((rest, { event, index }) => remove(rest, file, ["hooks", event, index]), text);
  }

  function add(text: string, options: InstallOptions): string {
    const wanted = table.makeHandler(options);
    const missing = new Set(table.events);
    const unwanted: Registered[] = [];
    for (const entry of findRegistered(text, table)) {
      // Keys that the user has added to a handler stay.
      const isRight = isDeepStrictEqual({ ...entry.handler, ...wanted }, { ...entry.handler });
      if (isRight && missing.has(entry.event)) missing.delete(entry.event);
      else unwanted.push(entry);
    }
    let result = removeEntries(text, unwanted);
    if (asFields(parse(result)).version === undefined) result = append(result, file, [], 1, "version");
    for (const event of missing) result = append(result, file, ["hooks", event], wanted);
    return result;
  }

  function take(text: string): string {
    const rest = removeEntries(text, findRegistered(text, table));
    const hasOnlyVersion = Object.keys(asFields(parse(rest))).join() === "version";
    return rest !== text && hasOnlyVersion ? remove(rest, file, ["version"]) : rest;
  }

  return jsonPatch(file, add, take);
}
