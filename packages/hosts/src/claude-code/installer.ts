import { join } from "node:path";
import { parse } from "jsonc-parser";
import type { Installer } from "../installer.ts";
import { entryScript } from "../settings/entry.ts";
import { type HookTable, hookInspection, hooksPatch } from "../settings/hook-settings.ts";
import { mcpPatch } from "../settings/mcp-settings.ts";
import { switchedOff, unreadFiles } from "../settings/obstacles.ts";
import { readIfPossible } from "../settings/read-settings.ts";
import { fieldsOf } from "../shared/fields.ts";
import { claudeCode } from "./host.ts";

const [SHARED_FILE = "", LOCAL_FILE = ""] = claudeCode.hookFiles;
const TOOLS = "Read|Write|Edit|MultiEdit|NotebookEdit|Bash|Monitor|Grep|Glob";

const table: HookTable = {
  events: {
    SessionStart: undefined,
    SubagentStart: undefined,
    UserPromptSubmit: undefined,
    PreToolUse: `^(${TOOLS}|mcp__cuecard__.*)$`,
    PostToolUse: `^(${TOOLS}|TodoWrite|ExitPlanMode|EnterPlanMode|TaskStop|KillShell|mcp__cuecard__.*)$`,
    // A command that fails may have read and written all the same.
    PostToolUseFailure: "Bash",
    Stop: undefined,
  },
  // Hooks start wherever the agent's shell has gone.
  command: (options) => `cd "\${CLAUDE_PROJECT_DIR:-.}" 2>/dev/null; ${entryScript(claudeCode.id, options)}`,
  timeout: 30,
};

export const claudeCodeInstaller: Installer = {
  signs: [".claude", "CLAUDE.md"],
  // Started in a subdirectory it reads only the local file. It runs an entry that is in both just once.
  patches: [
    hooksPatch(SHARED_FILE, table),
    { ...hooksPatch(LOCAL_FILE, table), isPersonal: true },
    mcpPatch(".mcp.json"),
  ],
  ...hookInspection(claudeCode.hookFiles, table),
  obstacles(root, home) {
    const users = join(process.env.CLAUDE_CONFIG_DIR ?? join(home, ".claude"), "settings.json");
    const files = [join(root, LOCAL_FILE), join(root, SHARED_FILE), users];
    return [
      ...unreadFiles(claudeCode, root, ["a byte order mark or UTF-16"]),
      ...switchedOff(claudeCode, { key: "disableAllHooks", off: true, files }),
    ];
  },
  trustStep: "Start claude here and accept its question whether you trust this folder.",
  isTrusted(root, home) {
    const text = readIfPossible(join(process.env.CLAUDE_CONFIG_DIR ?? home, ".claude.json"));
    const trusted = Object.entries(fieldsOf(fieldsOf(parse(text)).projects)).some(
      ([path, project]) => `${root}/`.startsWith(`${path}/`) && fieldsOf(project).hasTrustDialogAccepted === true,
    );
    // Headless runs need no trust, so its absence proves nothing.
    return trusted || undefined;
  },
};
