import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import type { Installer } from "../installer.ts";
import { entryScript } from "../settings/entry.ts";
import { type HookTable, hookInspection, hooksPatch } from "../settings/hook-settings.ts";
import { mcpPatch } from "../settings/mcp-settings.ts";
import { switchedOff, unreadFiles } from "../settings/obstacles.ts";
import { readIfPossible } from "../settings/read-settings.ts";
import { fieldsOf } from "../shared/fields.ts";
import { gemini } from "./host.ts";

const TOOLS =
  "read_file|read_many_files|write_file|replace|run_shell_command|grep_search|glob|list_directory|invoke_agent|mcp_cuecard_.*";

const table: HookTable = {
  events: {
    SessionStart: undefined,
    BeforeAgent: undefined,
    BeforeTool: `^(${TOOLS})$`,
    AfterTool: `^(${TOOLS}|write_todos)$`,
    AfterAgent: undefined,
  },
  command: (options) => entryScript(gemini.id, options),
  timeout: 30_000,
};

export const geminiInstaller: Installer = {
  signs: [".gemini", "GEMINI.md"],
  patches: gemini.hookFiles.flatMap((file) => [hooksPatch(file, table), mcpPatch(file)]),
  ...hookInspection(gemini.hookFiles, table),
  obstacles(root, home) {
    const files = [root, home].map((directory) => join(directory, ".gemini", "settings.json"));
    return [
      ...unreadFiles(gemini, root, ["comments"]),
      ...switchedOff(gemini, { key: "hooksConfig.enabled", off: false, files }),
    ];
  },
  trustStep: "Start gemini here and trust the folder.",
  isTrusted(root, home) {
    const folders = Object.entries(fieldsOf(parse(readIfPossible(join(home, ".gemini", "trustedFolders.json")))));
    const rules = folders.map(([path, rule]) => ({ path: rule === "TRUST_PARENT" ? dirname(path) : path, rule }));
    const [nearest] = rules
      .filter(({ path }) => `${root}/`.startsWith(`${path}/`))
      .sort((a, b) => b.path.length - a.path.length);
    // With no rule, it depends on whether folder trust is turned on.
    return nearest && nearest.rule !== "DO_NOT_TRUST";
  },
};
