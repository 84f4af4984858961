import type { HostDefinition } from "../definition.ts";
import { claudeCode } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: claudeCode,
  tools,
  wrapperTags: ["system-reminder"],
  mcpFile: ".mcp.json",
  userFiles,
  adapter: async () => (await import("./adapter.ts")).claudeCodeAdapter,
  installer: async () => (await import("./installer.ts")).claudeCodeInstaller,
};
