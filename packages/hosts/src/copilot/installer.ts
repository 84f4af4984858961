import { join } from "node:path";
import { isWithin } from "@cuecard/files";
import { parse } from "jsonc-parser";
import type { Installer, InstallOptions } from "../installer.ts";
import { ENTRY_MARK, entryScript } from "../settings/entry.ts";
import { type FlatHookTable, flatHooksPatch, readFlatEntries } from "../settings/flat-hook-settings.ts";
import { mcpPatch } from "../settings/mcp-settings.ts";
import { windowsEntry } from "../settings/portable-entry.ts";
import { readIfPossible } from "../settings/read-settings.ts";
import { asFields, asTexts } from "../shared/fields.ts";
import { hookRefusal } from "../shared/hook-output.ts";
import { writePatterns } from "../shared/tools.ts";
import { copilot } from "./host.ts";
import { tools } from "./tools.ts";
import { findConfigDirectory, userFiles } from "./user-files.ts";

const [HOOK_FILE = ""] = copilot.hookFiles;

const entryFor = (options: InstallOptions): string => `${entryScript(copilot.id, options)} ${ENTRY_MARK}`;

const windowsEntryFor = (options: InstallOptions): string => windowsEntry(copilot.id, options);

const table: FlatHookTable = {
  // This spelling of the events picks the payloads that VS Code sends too. There are no matchers, which it ignores.
  events: [
    "SessionStart",
    "SubagentStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PreCompact",
    "Stop",
  ],
  commandKey: "bash",
  makeHandler: (options) => ({ type: "command", bash: entryFor(options), powershell: windowsEntryFor(options) }),
};

export const copilotInstaller: Installer = {
  signs: [".github/copilot-instructions.md", ".github/copilot", ".github/hooks"],
  // It reads .mcp.json too, but that file's server is Claude Code's to add and remove.
  patches: [flatHooksPatch(HOOK_FILE, table), mcpPatch(".github/mcp.json")],
  entries: (root) => readFlatEntries(join(root, HOOK_FILE), table),
  entryFor,
  windowsEntryFor,
  forUser(env) {
    const { hooks, mcp } = userFiles(env);
    const patches = [flatHooksPatch(hooks, table), mcpPatch(mcp)];
    return { directory: findConfigDirectory(env), patches, entries: () => readFlatEntries(hooks, table) };
  },
  // Before a tool both the CLI and VS Code read the form that Claude Code does.
  crashAnswer: (reason) => ({
    writePatterns: writePatterns(tools, "PreToolUse"),
    toWrite: hookRefusal("PreToolUse", { decision: "ask", reason }),
    toOthers: hookRefusal(undefined, { decision: "ask", reason }),
  }),
  trustStep: "Start copilot here and accept its question whether you trust this folder.",
  isTrusted(root, env) {
    const { trustedFolders } = asFields(parse(readIfPossible(join(findConfigDirectory(env), "config.json"))));
    // VS Code keeps a trust of its own, so its absence here proves nothing.
    return asTexts(...[trustedFolders].flat()).some((folder) => isWithin(folder, root)) || undefined;
  },
};
