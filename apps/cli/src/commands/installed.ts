import type { OwnCommands } from "../cli-command.ts";

/** The commands that need the installed package's other files. A file made by `cuecard build` comes without them. */
export const INSTALLED_COMMANDS: OwnCommands = {
  init: () => import("./init.ts"),
  uninstall: () => import("./uninstall.ts"),
  trust: () => import("./trust.ts"),
  add: () => import("./add.ts"),
  remove: () => import("./remove.ts"),
  new: () => import("./new-plugin.ts"),
  build: () => import("./build.ts"),
};
