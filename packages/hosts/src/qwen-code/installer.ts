import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Diagnostic } from "@cuecard/core";
import { encodingOf } from "@cuecard/files";
import type { Installer, Patch } from "../installer.ts";
import { type HookTable, hookInspection, hooksPatch, userHooks } from "../settings/hook-settings.ts";
import { mcpPatch } from "../settings/mcp-settings.ts";
import { switchedOff, unreadFiles } from "../settings/obstacles.ts";
import { portableEntry } from "../settings/portable-entry.ts";
import { hookRefusal } from "../shared/hook-output.ts";
import { toolMatcher, writePatterns } from "../shared/tools.ts";
import { qwenCode } from "./host.ts";
import { listSettingsFiles, readSettings } from "./settings.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

const table: HookTable = {
  events: {
    SessionStart: undefined,
    SubagentStart: undefined,
    UserPromptSubmit: undefined,
    PreToolUse: toolMatcher(tools, "before"),
    PostToolUse: toolMatcher(tools, "after"),
    PostToolUseFailure: toolMatcher(tools, "after"),
    PostCompact: undefined,
    Stop: undefined,
  },
  command: (options) => portableEntry(qwenCode.id, options),
  toolEvents: ["PreToolUse", "PostToolUse", "PostToolUseFailure"],
  timeout: 30,
};

/** Qwen Code writes its version into a settings file that has none, which would show as a change in git. */
const NEW_SETTINGS = '{\n  "$version": 4\n}\n';
const ONLY_VERSION = /^\s*\{\s*"\$version"\s*:\s*\d+\s*\}\s*$/;

/** The hooks and the MCP server, which share one file. */
function settingsPatch(file: string): Patch {
  const [hooks, mcp] = [hooksPatch(file, table), mcpPatch(file)];
  return {
    file,
    add: (text, options) => mcp.add(hooks.add(text.trim() === "" ? NEW_SETTINGS : text, options), options),
    remove(text) {
      const rest = hooks.remove(mcp.remove(text));
      return rest !== text && ONLY_VERSION.test(rest) ? "" : rest;
    },
  };
}

/** Qwen Code reads comments, and UTF-8 with or without a byte order mark. */
function checkFormat(root: string, file: string): Diagnostic[] {
  const problems = unreadFiles(qwenCode, root, ["comments"], [file]);
  if (problems.length === 0 || encodingOf(readFileSync(resolve(root, file))) !== "utf8") return problems;
  return unreadFiles(qwenCode, root, ["comments", "a byte order mark or UTF-16"], [file]);
}

export const qwenCodeInstaller: Installer = {
  signs: [".qwen", "QWEN.md"],
  patches: qwenCode.hookFiles.map(settingsPatch),
  ...hookInspection(qwenCode.hookFiles, table),
  obstacles: (root, env) => [
    ...qwenCode.hookFiles.flatMap((file) => checkFormat(root, file)),
    ...switchedOff(qwenCode, { key: "disableAllHooks", off: true, files: listSettingsFiles(root, env) }),
  ],
  forUser(env) {
    const { hooks } = userFiles(env);
    return {
      ...userHooks(hooks, table),
      patches: [settingsPatch(hooks)],
      obstacles: () => [
        ...checkFormat("", hooks),
        ...switchedOff(qwenCode, { key: "disableAllHooks", off: true, files: [hooks] }),
      ],
    };
  },
  probeEnvironment: (root) => ({ QWEN_PROJECT_DIR: root }),
  crashAnswer: (reason) => ({
    writePatterns: writePatterns(tools, "PreToolUse"),
    toWrite: hookRefusal("PreToolUse", { decision: "deny", reason }),
    toOthers: hookRefusal(undefined, { decision: "deny", reason }),
  }),
  trustStep: "If you have turned on folder trust, start qwen here and trust the folder.",
  isTrusted: (root, env) => (readSettings(root, env)("security.folderTrust.enabled") === true ? undefined : true),
};
