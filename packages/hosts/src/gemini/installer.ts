import { dirname, isAbsolute, join } from "node:path";
import { isWithin } from "@cuecard/files";
import { parse } from "jsonc-parser";
import type { Installer } from "../installer.ts";
import { entryScript } from "../settings/entry.ts";
import { type HookTable, hookInspection, hooksPatch, userHooks } from "../settings/hook-settings.ts";
import { mcpPatch } from "../settings/mcp-settings.ts";
import { switchedOff, unreadFiles } from "../settings/obstacles.ts";
import { portableEntry } from "../settings/portable-entry.ts";
import { readIfPossible } from "../settings/read-settings.ts";
import { asFields } from "../shared/fields.ts";
import { toolMatcher, writePatterns } from "../shared/tools.ts";
import { gemini } from "./host.ts";
import { renderRefusal } from "./output.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

const table: HookTable = {
  events: {
    SessionStart: undefined,
    BeforeAgent: undefined,
    BeforeTool: toolMatcher(tools, "before"),
    AfterTool: toolMatcher(tools, "after"),
    AfterAgent: undefined,
  },
  command: (options) => portableEntry(gemini.id, options),
  earlierCommand: (options) => entryScript(gemini.id, options),
  toolEvents: ["BeforeTool", "AfterTool"],
  timeout: 30_000,
};

export const geminiInstaller: Installer = {
  signs: [".gemini", "GEMINI.md"],
  patches: gemini.hookFiles.flatMap((file) => [hooksPatch(file, table), mcpPatch(file)]),
  ...hookInspection(gemini.hookFiles, table),
  obstacles(root, env) {
    const files = [join(root, ".gemini", "settings.json"), userFiles(env).hooks];
    return [
      ...unreadFiles(gemini, root, ["comments"]),
      ...switchedOff(gemini, { key: "hooksConfig.enabled", off: false, files }),
    ];
  },
  forUser(env) {
    const { hooks, mcp } = userFiles(env);
    return {
      ...userHooks(hooks, table, mcpPatch(mcp)),
      obstacles: () => [
        ...unreadFiles(gemini, "", ["comments"], [hooks]),
        ...switchedOff(gemini, { key: "hooksConfig.enabled", off: false, files: [hooks] }),
      ],
    };
  },
  probeEnvironment: (root) => ({ GEMINI_PROJECT_DIR: root }),
  crashAnswer: (reason) => ({
    writePatterns: writePatterns(tools, "BeforeTool"),
    toWrite: renderRefusal("BeforeTool", { decision: "deny", reason }),
    toOthers: renderRefusal(undefined, { decision: "deny", reason }),
  }),
  trustStep: "Start gemini here and trust the folder.",
  isTrusted(root, env) {
    const folders = Object.entries(
      asFields(parse(readIfPossible(join(dirname(userFiles(env).hooks), "trustedFolders.json")))),
    );
    const rules = folders.map(([path, rule]) => ({ path: rule === "TRUST_PARENT" ? dirname(path) : path, rule }));
    const [nearest] = rules
      .filter(({ path }) => isAbsolute(path) && isWithin(path, root))
      .sort((a, b) => b.path.length - a.path.length);
    // With no rule, it depends on whether folder trust is turned on.
    return nearest && nearest.rule !== "DO_NOT_TRUST";
  },
};
