import type { HostDefinition } from "../definition.ts";
import { cline } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: cline,
  tools,
  wrapperTags: ["user_input"],
  userFiles,
  gaps: [
    "On a busy machine it may leave out a plugin that is slow to load. Set CLINE_PLUGIN_IMPORT_TIMEOUT_MS=30000 to prevent that.",
    "Started in a subdirectory, it does not load the AGENTS.md and .clinerules above it, and cuecard does not send them.",
  ],
  adapter: async () => (await import("./adapter.ts")).clineAdapter,
  installer: async () => (await import("./installer.ts")).clineInstaller,
};
