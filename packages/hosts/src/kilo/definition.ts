import type { HostDefinition } from "../definition.ts";
import { kilo } from "./host.ts";
import { tools } from "./tools.ts";
import { userFiles } from "./user-files.ts";

export const definition: HostDefinition = {
  apiVersion: 1,
  capabilities: kilo,
  tools,
  wrapperTags: ["system-reminder"],
  userFiles,
  adapter: async () => (await import("./adapter.ts")).kiloAdapter,
  installer: async () => (await import("./installer.ts")).kiloInstaller,
};
