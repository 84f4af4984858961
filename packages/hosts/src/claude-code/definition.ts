import type { HostDefinition } from "../definition.ts";
import { claudeCode } from "./host.ts";
import { tools } from "./tools.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: claudeCode,
  tools,
  wrapperTags: ["system-reminder"],
  mcpFile: ".mcp.json",
  adapter: async () => (await import("./adapter.ts")).claudeCodeAdapter,
  installer: async () => (await import("./installer.ts")).claudeCodeInstaller,
};
