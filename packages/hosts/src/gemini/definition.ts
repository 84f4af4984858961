import type { HostDefinition } from "../definition.ts";
import { gemini } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: gemini,
  tools,
  wrapperTags: ["hook_context"],
  mcpFile: ".gemini/settings.json",
  userFiles,
  adapter: async () => (await import("./adapter.ts")).geminiAdapter,
  installer: async () => (await import("./installer.ts")).geminiInstaller,
};
