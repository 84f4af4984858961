// Shared with cuecard's own CLI, which is released with it. Not public: any release may change it.
import { claudeCodeInstaller } from "./claude-code/installer.ts";
import { codexInstaller } from "./codex/installer.ts";
import { geminiInstaller } from "./gemini/installer.ts";
import type { Installer } from "./installer.ts";
import { opencodeInstaller } from "./opencode/installer.ts";
import { piInstaller } from "./pi/installer.ts";

export type { Installer, InstallOptions, Patch } from "./installer.ts";
export { LAUNCHER_FILE, launcherScript } from "./settings/entry.ts";
export { installedRuntime } from "./settings/installed-runtime.ts";

export const INSTALLERS: Record<string, Installer> = {
  "claude-code": claudeCodeInstaller,
  codex: codexInstaller,
  gemini: geminiInstaller,
  opencode: opencodeInstaller,
  pi: piInstaller,
};
