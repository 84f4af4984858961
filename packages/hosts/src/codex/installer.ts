import { join } from "node:path";
import { shellQuote } from "@cuecard/core";
import { realPath } from "@cuecard/files";
import type { Installer, Patch } from "../installer.ts";
import { entryScript } from "../settings/entry.ts";
import { type HookTable, hookInspection, hooksPatch, userHooks } from "../settings/hook-settings.ts";
import { switchedOff, unreadFiles } from "../settings/obstacles.ts";
import { windowsEntry } from "../settings/portable-entry.ts";
import { hookRefusal } from "../shared/hook-output.ts";
import { toolMatcher, writePatterns } from "../shared/tools.ts";
import { codex } from "./host.ts";
import { mcpPatch } from "./mcp-settings.ts";
import { tools } from "./tools.ts";
import { areHooksApproved, isTrustedByCodex, readConfig } from "./trust.ts";
import { userFiles } from "./user-files.ts";

const [HOOK_FILE = ""] = codex.hookFiles;
const CONFIG_FILE = ".codex/config.toml";

const table: HookTable = {
  events: {
    SessionStart: undefined,
    SubagentStart: undefined,
    UserPromptSubmit: undefined,
    PreToolUse: toolMatcher(tools, "before"),
    PostToolUse: toolMatcher(tools, "after"),
    PostCompact: undefined,
    Stop: undefined,
  },
  // Codex runs hooks in the user's own shell, which may be fish.
  command: (options) => `exec sh -c ${shellQuote(entryScript(codex.id, options))}`,
  windowsCommand: (options) => windowsEntry(codex.id, options),
  toolEvents: ["PreToolUse", "PostToolUse"],
  timeout: 30,
};

export const codexInstaller: Installer = {
  signs: [".codex"],
  patches: [hooksPatch(HOOK_FILE, table), mcpPatch(CONFIG_FILE)],
  ...hookInspection(codex.hookFiles, table),
  obstacles(root, env) {
    const files = [join(root, CONFIG_FILE), userFiles(env).mcp];
    return [
      ...unreadFiles(codex, root, []),
      ...switchedOff(codex, { key: "features.hooks", off: false, files, read: readConfig }),
    ];
  },
  forUser(env) {
    const { hooks, mcp } = userFiles(env);
    const server = mcpPatch(mcp);
    // The sandbox keeps commands out of .git, where the state lies, so tasks and notes need the tools.
    const alwaysServer: Patch = { ...server, add: (text, options) => server.add(text, { ...options, mcp: true }) };
    return {
      ...userHooks(hooks, table, alwaysServer),
      obstacles: () => [
        ...unreadFiles(codex, "", [], [hooks]),
        ...switchedOff(codex, { key: "features.hooks", off: false, files: [mcp], read: readConfig }),
      ],
      trustStep: "Start codex, type /hooks and approve each of cuecard's hooks.",
      isTrusted: () => areHooksApproved(readConfig(mcp), [hooks, realPath(hooks)]),
    };
  },
  crashAnswer: (reason) => ({
    writePatterns: writePatterns(tools, "PreToolUse"),
    toWrite: hookRefusal("PreToolUse", { decision: "deny", reason }),
    toOthers: hookRefusal(undefined, { decision: "deny", reason }),
  }),
  trustStep: "Start codex here, trust the folder, then type /hooks and approve each of cuecard's hooks.",
  isTrusted: (root, env) => isTrustedByCodex(root, env, HOOK_FILE),
};
