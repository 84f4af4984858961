import type { HostDefinition } from "../definition.ts";
import { codex } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: codex,
  tools,
  mcpFile: ".codex/config.toml",
  userFiles,
  hasLoginShell: true,
  adapter: async () => (await import("./adapter.ts")).codexAdapter,
  installer: async () => (await import("./installer.ts")).codexInstaller,
};
