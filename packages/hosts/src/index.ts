export type { Adapter, Connection, HookAdapter, HookCall, HookDirectories, InProcessAdapter, Tool } from "./adapter.ts";
export { HOST_DEFINITIONS, HOSTS } from "./built-in-hosts.ts";
export { defineHost, type HookRequest, type HostDefinition, type ToolMapping } from "./definition.ts";
export type { CrashAnswer, Installer, InstallOptions, OtherTools, Patch, UserInstaller } from "./installer.ts";
export { ENTRY_MARK, entryScript } from "./settings/entry.ts";
export { portableEntry } from "./settings/portable-entry.ts";
export { describeToolCall, type ToolCall, toolMatcher } from "./shared/tools.ts";
