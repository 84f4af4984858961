import type { OwnCommands } from "../cli-command.ts";

/** The commands that every copy of cuecard has, a file made by `cuecard build` too. */
export const EVERYDAY_COMMANDS: OwnCommands = {
  status: () => import("./status.ts"),
  config: () => import("./config.ts"),
  doctor: () => import("./doctor.ts"),
  preview: () => import("./preview.ts"),
  explain: () => import("./explain.ts"),
  log: () => import("./log.ts"),
  inject: () => import("./inject.ts"),
  allow: () => import("./allow.ts"),
  plugins: () => import("./plugins.ts"),
  mcp: () => import("./mcp.ts"),
  completion: () => import("./completion.ts"),
  dispatch: () => import("./dispatch.ts"),
};
