import { isAbsolute, join } from "node:path";
import { isWithin } from "@cuecard/files";
import { parse } from "jsonc-parser";
import type { Installer } from "../installer.ts";
import { entryScript, GLOBAL_DIRECTORY } from "../settings/entry.ts";
import { type HookTable, hookInspection, hooksPatch, userHooks } from "../settings/hook-settings.ts";
import { mcpPatch } from "../settings/mcp-settings.ts";
import { switchedOff, unreadFiles } from "../settings/obstacles.ts";
import { portableEntry } from "../settings/portable-entry.ts";
import { readIfPossible } from "../settings/read-settings.ts";
import { asFields } from "../shared/fields.ts";
import { hookRefusal } from "../shared/hook-output.ts";
import { toolMatcher, writePatterns } from "../shared/tools.ts";
import { claudeCode } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

const [SHARED_FILE = "", LOCAL_FILE = ""] = claudeCode.hookFiles;

const table: HookTable = {
  events: {
    SessionStart: undefined,
    SubagentStart: undefined,
    UserPromptSubmit: undefined,
    PreToolUse: toolMatcher(tools, "before"),
    PostToolUse: toolMatcher(tools, "after"),
    // A command that fails may have read and written all the same.
    PostToolUseFailure: "Bash|PowerShell",
    Stop: undefined,
  },
  // Hooks start wherever the agent's shell has gone.
  command: (options) => portableEntry(claudeCode.id, options, "CLAUDE_PROJECT_DIR"),
  earlierCommand: (options) => `cd "\${CLAUDE_PROJECT_DIR:-.}" 2>/dev/null; ${entryScript(claudeCode.id, options)}`,
  toolEvents: ["PreToolUse", "PostToolUse"],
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
  obstacles(root, env) {
    const files = [join(root, LOCAL_FILE), join(root, SHARED_FILE), userFiles(env).hooks];
    return [
      ...unreadFiles(claudeCode, root, ["a byte order mark or UTF-16"]),
      ...switchedOff(claudeCode, { key: "disableAllHooks", off: true, files }),
    ];
  },
  forUser(env, options) {
    const { hooks, mcp } = userFiles(env);
    // This file also holds Claude Code's history, and may be too large to edit. It is left alone where it can be.
    const hasServer = options?.mcp === true || readIfPossible(mcp).includes(GLOBAL_DIRECTORY);
    return {
      ...userHooks(hooks, table, ...(hasServer ? [mcpPatch(mcp)] : [])),
      obstacles: () => [
        ...unreadFiles(claudeCode, "", ["a byte order mark or UTF-16"], [hooks]),
        ...switchedOff(claudeCode, { key: "disableAllHooks", off: true, files: [hooks] }),
      ],
    };
  },
  probeEnvironment: (root) => ({ CLAUDE_PROJECT_DIR: root }),
  crashAnswer: (reason) => ({
    writePatterns: writePatterns(tools, "PreToolUse"),
    toWrite: hookRefusal("PreToolUse", { decision: "ask", reason }),
    toOthers: hookRefusal(undefined, { decision: "ask", reason }),
  }),
  trustStep: "Start claude here and accept its question whether you trust this folder.",
  isTrusted(root, env) {
    const text = readIfPossible(userFiles(env).mcp);
    const trusted = Object.entries(asFields(asFields(parse(text)).projects)).some(
      ([path, project]) =>
        isAbsolute(path) && isWithin(path, root) && asFields(project).hasTrustDialogAccepted === true,
    );
    // Headless runs need no trust, so its absence proves nothing.
    return trusted || undefined;
  },
};
