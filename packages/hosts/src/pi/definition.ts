import type { HostDefinition } from "../definition.ts";
import { pi } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: pi,
  tools,
  userFiles,
  adapter: async () => (await import("./adapter.ts")).piAdapter,
  installer: async () => (await import("./installer.ts")).piInstaller,
};
