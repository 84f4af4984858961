import { dirname, resolve } from "node:path";
import { parse } from "jsonc-parser";
import type { Installer, InstallOptions, Patch, UserInstaller } from "../installer.ts";
import { asFields, asText, type Fields } from "../shared/fields.ts";
import { otherToolMatcher } from "../shared/tools.ts";
import { ENTRY_MARK } from "./entry.ts";
import { jsonPatch } from "./json-patch.ts";
import { append, type JsonPath, remove } from "./json-text.ts";
import { readIfPossible } from "./read-settings.ts";

/** A host's hooks, in the settings format that Claude Code, Codex and Gemini CLI share. */
export interface HookTable {
  /** Each event to register, with the tools that it is limited to. */
  events: Record<string, string | undefined>;
  /** The events that come before and after a tool call. */
  toolEvents: string[];
  /** The mark is added to a command that lacks it. */
  command(options: InstallOptions): string;
  /** Codex's `commandWindows`. */
  windowsCommand?(options: InstallOptions): string;
  /** What the first release wrote, where that differs. */
  earlierCommand?(options: InstallOptions): string;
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

const addMark = (command: string): string => (command.endsWith(ENTRY_MARK) ? command : `${command} ${ENTRY_MARK}`);

const itemsOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(asFields) : []);

export function registeredIn(text: string): Registered[] {
  return Object.entries(asFields(asFields(parse(text)).hooks)).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap(({ matcher, hooks }, group) =>
      itemsOf(hooks).flatMap((handler, index, all) => {
        if (!asText(handler.command)?.endsWith(ENTRY_MARK)) return [];
        return [{ event, group, index, matcher: asText(matcher), handler, isAlone: all.length === 1 }];
      }),
    ),
  );
}

/** Other tools get entries of their own, so that naming one changes no entry that the user has already approved. */
function listWanted(table: HookTable, { otherTools }: InstallOptions): Pick<Registered, "event" | "matcher">[] {
  const own = Object.entries(table.events).map(([event, matcher]) => ({ event, matcher }));
  const others = otherTools ? table.toolEvents.map((event) => ({ event, matcher: otherToolMatcher(otherTools) })) : [];
  return [...own, ...others];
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
    const command = addMark(table.command(options));
    const commandWindows = table.windowsCommand?.(options);
    const handler = { type: "command", command, commandWindows, timeout: table.timeout };
    // An entry that is right stays where it is, because Codex's trust goes by position.
    const missing = listWanted(table, options);
    const isUnwanted = ({ event, matcher, handler: found }: Registered): boolean => {
      const index = missing.findIndex((wanted) => wanted.event === event && wanted.matcher === matcher);
      if (index < 0 || found.command !== command) return true;
      missing.splice(index, 1);
      return false;
    };
    let result = without(text, isUnwanted);
    if (commandWindows !== undefined) result = setWindowsCommands(result, file, commandWindows);
    for (const { event, matcher } of missing)
      result = append(result, file, ["hooks", event], { matcher, hooks: [handler] });
    return result;
  };
  return jsonPatch(file, add, (text) => without(text, () => true));
}

/** Each entry is changed in its place, so that it stays approved on other systems. */
function setWindowsCommands(text: string, file: string, command: string): string {
  const outdated = registeredIn(text).filter(({ handler }) => handler.commandWindows !== command);
  return outdated.reduce((rest, { event, group, index }) => {
    const path = ["hooks", event, group, "hooks", index];
    return append(remove(rest, file, [...path, "commandWindows"]), file, path, command, "commandWindows");
  }, text);
}

type Inspection = Pick<Installer, "entries" | "entryFor" | "windowsEntryFor" | "earlierEntriesFor">;

export function hookInspection(files: string[], table: HookTable): Inspection {
  const { windowsCommand, earlierCommand } = table;
  const registered = (root: string): Registered[] =>
    files.flatMap((file) => registeredIn(readIfPossible(resolve(root, file))));
  return {
    entries: (root) => [...new Set(registered(root).map(({ handler }) => String(handler.command)))],
    entryFor: (options) => addMark(table.command(options)),
    ...(windowsCommand && { windowsEntryFor: windowsCommand }),
    ...(earlierCommand && { earlierEntriesFor: (options) => [addMark(earlierCommand(options))] }),
  };
}

/** The hooks in a settings file of the user's, given by its absolute path. */
export function userHooks(file: string, table: HookTable, ...morePatches: Patch[]): UserInstaller {
  const directory = dirname(file);
  return {
    directory,
    patches: [hooksPatch(file, table), ...morePatches],
    entries: () => hookInspection([file], table).entries(directory),
  };
}
