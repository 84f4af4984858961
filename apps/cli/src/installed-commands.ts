import type { CliCommand } from "./cli-command.ts";

/** The commands that need the installed package's other files. A file made by `cuecard build` comes without them. */
export const INSTALLED_COMMANDS: Record<string, () => Promise<{ default: CliCommand }>> = {
  init: () => import("./commands/init.ts"),
  uninstall: () => import("./commands/uninstall.ts"),
  add: () => import("./commands/add.ts"),
  remove: () => import("./commands/remove.ts"),
  new: () => import("./commands/new-plugin.ts"),
  build: () => import("./commands/build.ts"),
};
