import { type Plugin, withContextDefaults } from "@cuecard/core";
import { codes } from "./codes.ts";
import { mapBlocks } from "./inject/blocks.ts";
import { keepFresh } from "./inject/keep-fresh.ts";
import { noteOpenedFiles } from "./inject/opened-files.ts";
import { noteOwnEdits } from "./inject/own-edits.ts";
import type { ProjectMapOptions } from "./options.ts";

export type { ProjectMapOptions } from "./options.ts";

const plugin: Plugin<ProjectMapOptions> = withContextDefaults({
  name: "project-map",
  apiVersion: 1,
  description: "A map of the code, injected by policy and searched on demand.",
  codes,
  options: async () => (await import("./options.ts")).schema,
  when: ({ mode }) => ({ events: mode === "off" ? [] : ["prompt", "before-tool", "after-tool"] }),
  async observe(context) {
    if (context.options.mode === "off") return;
    noteOwnEdits(context);
    noteOpenedFiles(context);
    await keepFresh(context);
    if (context.options.mode === "strict") (await import("./inject/bypass.ts")).trackBypass(context);
  },
  async guard(action, context) {
    if (context.options.mode !== "strict" || action.writes.length === 0) return undefined;
    return (await import("./inject/guard.ts")).refuseUnmappedEdit(action, context);
  },
  blocks: (context) => (context.options.mode === "off" ? [] : mapBlocks(context)),
  check: async (context) => (await import("./commands/status.ts")).checkMap(context),
  reportStatus: async (context) => (await import("./commands/report-status.ts")).reportStatus(context),
  commands: async (options) => (await import("./commands/commands.ts")).listCommands(options),
});

export default plugin;
