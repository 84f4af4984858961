import type { HostDefinition } from "../definition.ts";
import { opencode } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: opencode,
  tools,
  wrapperTags: ["system-reminder"],
  userFiles,
  adapter: async () => (await import("./adapter.ts")).opencodeAdapter,
  installer: async () => (await import("./installer.ts")).opencodeInstaller,
};
