import type { HostDefinition } from "../definition.ts";
import { asFields } from "../shared/fields.ts";
import { cursor } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: cursor,
  tools,
  wrapperTags: ["system_reminder"],
  mcpFile: ".cursor/mcp.json",
  userFiles,
  gaps: ["not tried on the real program"],
  recognises: ({ payload }) => asFields(payload).cursor_version !== undefined,
  adapter: async () => (await import("./adapter.ts")).cursorAdapter,
  installer: async () => (await import("./installer.ts")).cursorInstaller,
};
