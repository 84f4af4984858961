import { dirname, join } from "node:path";
import type { Installer, InstallOptions } from "../installer.ts";
import { type FlatHookTable, flatHooksPatch, readFlatEntries } from "../settings/flat-hook-settings.ts";
import { mcpPatch } from "../settings/mcp-settings.ts";
import { portableEntryWithoutComment } from "../settings/portable-entry.ts";
import { writePatterns } from "../shared/tools.ts";
import { cursor } from "./host.ts";
import { renderOutput } from "./output.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

const [HOOK_FILE = ""] = cursor.hookFiles;

// Cursor may append the event to the command as a here-document.
const entryFor = (options: InstallOptions): string => portableEntryWithoutComment(cursor.id, options);

const table: FlatHookTable = {
  events: [
    "sessionStart",
    "beforeSubmitPrompt",
    "preToolUse",
    "postToolUse",
    "postToolUseFailure",
    "preCompact",
    "stop",
  ],
  commandKey: "command",
  makeHandler: (options) => ({ command: entryFor(options) }),
};

export const cursorInstaller: Installer = {
  signs: [".cursor"],
  patches: [flatHooksPatch(HOOK_FILE, table), mcpPatch(".cursor/mcp.json")],
  entries: (root) => readFlatEntries(join(root, HOOK_FILE), table),
  entryFor,
  forUser(env) {
    const { hooks, mcp } = userFiles(env);
    const patches = [flatHooksPatch(hooks, table), mcpPatch(mcp)];
    return { directory: dirname(hooks), patches, entries: () => readFlatEntries(hooks, table) };
  },
  crashAnswer: (reason) => ({
    writePatterns: writePatterns(tools, "preToolUse"),
    toWrite: renderOutput({ decision: "deny", reason }) ?? {},
    toOthers: {},
  }),
  trustStep: "Open this folder in Cursor and trust the workspace.",
};
