import type { HostDefinition } from "../definition.ts";
import { qwenCode } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: qwenCode,
  tools,
  wrapperTags: ["system-reminder"],
  mcpFile: ".qwen/settings.json",
  userFiles,
  adapter: async () => (await import("./adapter.ts")).qwenCodeAdapter,
  installer: async () => (await import("./installer.ts")).qwenCodeInstaller,
};
