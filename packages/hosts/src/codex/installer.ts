import { DiagnosticError, messageOf, oneLine, shellQuote } from "@cuecard/core";
import { parse } from "smol-toml";
import type { Installer, Patch } from "../installer.ts";
import { entryScript, mcpServer } from "../settings/entry.ts";
import { type HookTable, hookInspection, hooksPatch } from "../settings/hook-settings.ts";
import { fieldsOf } from "../shared/fields.ts";
import { codex } from "./host.ts";
import { isTrustedByCodex } from "./trust.ts";

const [HOOK_FILE = ""] = codex.hookFiles;
const CONFIG_FILE = ".codex/config.toml";
const TOOLS = "^(Bash|apply_patch|mcp__cuecard__.*)$";

const table: HookTable = {
  events: {
    SessionStart: undefined,
    SubagentStart: undefined,
    UserPromptSubmit: undefined,
    PreToolUse: TOOLS,
    PostToolUse: TOOLS,
    PostCompact: undefined,
    Stop: undefined,
  },
  // Codex runs hooks in the user's own shell, which may be fish.
  command: (options) => `exec sh -c ${shellQuote(entryScript(codex.id, options))}`,
  timeout: 30,
};

const SERVER_TABLE = /(^|\r?\n)\[mcp_servers\.cuecard\]\r?\ncommand = "sh"\r?\nargs = \[.*--mcp.*\]\r?\n/;

const mcpPatch: Patch = {
  file: CONFIG_FILE,
  add(text, options) {
    const { command, args } = mcpServer(options);
    const newline = text.includes("\r\n") ? "\r\n" : "\n";
    const lines = ["[mcp_servers.cuecard]", `command = "${command}"`, `args = ${JSON.stringify(args)}`, ""];
    if (SERVER_TABLE.test(text)) return text.replace(SERVER_TABLE, (_, start: string) => start + lines.join(newline));
    if (!options.mcp || fieldsOf(parseConfig(text).mcp_servers).cuecard) return text;
    const added = (text === "" ? "" : text + newline) + lines.join(newline);
    parseConfig(added);
    return added;
  },
  remove: (text) => text.replace(SERVER_TABLE, ""),
};

function parseConfig(text: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    const message = `${CONFIG_FILE}: ${oneLine(messageOf(error).split("\n")[0] ?? "")}.`;
    const fix = "Mend the file and run the command again. Nothing was changed.";
    throw new DiagnosticError({ code: "settings_invalid", message, target: CONFIG_FILE, fix });
  }
}

export const codexInstaller: Installer = {
  signs: [".codex"],
  patches: [hooksPatch(HOOK_FILE, table), mcpPatch],
  ...hookInspection(codex.hookFiles, table),
  trustStep: "Start codex here, trust the folder, then type /hooks and approve each of cuecard's hooks.",
  isTrusted: (root, home) => isTrustedByCodex(root, home, HOOK_FILE),
};
