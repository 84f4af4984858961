import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readTextFile } from "@cuecard/files";
import { parse } from "jsonc-parser";
import type { Installer, InstallOptions, Patch } from "../installer.ts";
import { type Fields, fieldsOf, textOf } from "../shared/fields.ts";
import { ENTRY_MARK, mcpServer } from "./entry.ts";
import { append, type JsonPath, parseSettings, remove } from "./json-text.ts";

/** A host's hooks, in the settings format that Claude Code, Codex and Gemini CLI share. */
export interface HookTable {
  /** Each event to register, with the tools that it is limited to. */
  events: Record<string, string | undefined>;
  command(options: InstallOptions): string;
  /** In the host's own unit. */
  timeout: number;
}

/** One of cuecard's handlers in a settings file. */
export interface Registered {
  event: string;
  group: number;
  index: number;
  matcher: string | undefined;
  handler: Fields;
  isAlone: boolean;
}

const itemsOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

export function registeredIn(text: string): Registered[] {
  return Object.entries(fieldsOf(fieldsOf(parse(text)).hooks)).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap(({ matcher, hooks }, group) =>
      itemsOf(hooks).flatMap((handler, index, all) => {
        if (!textOf(handler.command)?.endsWith(ENTRY_MARK)) return [];
        return [{ event, group, index, matcher: textOf(matcher), handler, isAlone: all.length === 1 }];
      }),
    ),
  );
}

/** A patch on a JSON file, which is `{}` where there is none and is gone when only that is left. */
function jsonPatch(file: string, add: Patch["add"], take: Patch["remove"]): Patch {
  return {
    file,
    add(text, options) {
      const start = text.trim() === "" ? "{}\n" : text;
      parseSettings(start, file);
      const added = add(start, options);
      return added === start ? text : added;
    },
    remove(text) {
      if (!text.includes("cuecard")) return text;
      parseSettings(text, file);
      const taken = take(text);
      return taken !== text && taken.trim() === "{}" ? "" : taken;
    },
  };
}

export function hooksPatch(file: string, table: HookTable): Patch {
  const without = (text: string, isUnwanted: (entry: Registered) => boolean): string =>
    registeredIn(text)
      .filter(isUnwanted)
      .reverse()
      .reduce((rest, { event, group, index }) => {
        const isAlone = registeredIn(rest).some((one) => one.event === event && one.group === group && one.isAlone);
        const path: JsonPath = ["hooks", event, group];
        return remove(rest, file, isAlone ? path : [...path, "hooks", index]);
      }, text);

  const add: Patch["add"] = (text, options) => {
    const handler = { type: "command", command: `${table.command(options)} ${ENTRY_MARK}`, timeout: table.timeout };
    // An entry that is right stays where it is, because Codex's trust goes by position.
    const kept = new Set<string>();
    const isUnwanted = ({ event, matcher, handler: found }: Registered): boolean => {
      const isRight = event in table.events && matcher === table.events[event] && found.command === handler.command;
      return !isRight || kept.size === kept.add(event).size;
    };
    let result = without(text, isUnwanted);
    for (const [event, matcher] of Object.entries(table.events)) {
      if (!kept.has(event)) result = append(result, file, ["hooks", event], { matcher, hooks: [handler] });
    }
    return result;
  };
  return jsonPatch(file, add, (text) => without(text, () => true));
}

export function mcpPatch(file: string): Patch {
  const path = ["mcpServers", "cuecard"];
  const serverIn = (text: string): unknown => fieldsOf(fieldsOf(parse(text)).mcpServers).cuecard;
  const isOurs = (text: string): boolean => JSON.stringify(serverIn(text) ?? "").includes("--mcp");
  const add: Patch["add"] = (text, options) => {
    const server = mcpServer(options);
    // A server that someone has set up by hand under this name is theirs.
    if (serverIn(text) === undefined ? !options.mcp : !isOurs(text)) return text;
    if (isDeepStrictEqual({ ...fieldsOf(serverIn(text)) }, server)) return text;
    return append(remove(text, file, path), file, ["mcpServers"], server, "cuecard");
  };
  const patch = jsonPatch(file, add, (text) => (isOurs(text) ? remove(text, file, path) : text));
  // Without --mcp the file is none of cuecard's business, even if it is broken.
  return { ...patch, add: (text, options) => (options.mcp || isOurs(text) ? patch.add(text, options) : text) };
}

/** Empty where there is no such file, or it cannot be read. */
export function readIfPossible(path: string): string {
  try {
    return readTextFile(path, 64 * 1024 * 1024) ?? "";
  } catch {
    return "";
  }
}

export function hookInspection(files: string[], table: HookTable): Pick<Installer, "entries" | "isComplete"> {
  const registered = (root: string): Registered[] =>
    files.flatMap((file) => registeredIn(readIfPossible(join(root, file))));
  return {
    entries: (root) => [...new Set(registered(root).map(({ handler }) => String(handler.command)))],
    isComplete: (root) =>
      Object.keys(table.events).every((name) => registered(root).some(({ event }) => event === name)),
  };
}
