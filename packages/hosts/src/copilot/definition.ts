import type { HostDefinition } from "../definition.ts";
import { asFields } from "../shared/fields.ts";
import { copilot } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: copilot,
  tools,
  wrapperTags: ["system_reminder"],
  mcpFile: ".github/mcp.json",
  userFiles,
  runsUserHooksFirst: true,
  gaps: ["in VS Code and the cloud agent: not tried on the real program"],
  // The environment cannot tell, since Claude Code may have been started from Copilot's shell.
  recognises({ host, payload }) {
    const { timestamp, permission_mode: mode } = asFields(payload);
    return host === "claude-code" && timestamp !== undefined && mode === undefined;
  },
  adapter: async () => (await import("./adapter.ts")).copilotAdapter,
  installer: async () => (await import("./installer.ts")).copilotInstaller,
};
