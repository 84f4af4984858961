import { type FullCommand, withContextDefaults } from "@cuecard/core";
import { codes } from "./codes.ts";
import { observe, readBlocks } from "./conversation/hooks.ts";
import type { OpenspecOptions } from "./options.ts";

export type { OpenspecOptions } from "./options.ts";

/** `context` and `store` are left out, since some of their flags and subcommands write. */
const READ_ONLY_SUBCOMMANDS = "list show view validate status instructions templates schemas doctor help --help -h";

const command: FullCommand<OpenspecOptions> = {
  path: ["openspec"],
  description: "List, show, validate and archive OpenSpec changes and specs, and manage stores.",
  access: "cli",
  passthrough: true,
  effect: "changes",
  subcommandEffects: Object.fromEntries(READ_ONLY_SUBCOMMANDS.split(" ").map((word) => [word, "none"])),
  examples: [
    ["See every command", "cuecard openspec --help"],
    ["Check every change and spec", "cuecard openspec validate --all"],
    ["Get a change's open tasks as JSON", "cuecard openspec instructions apply --change add-refunds --json"],
  ],
  run: async ({ argv }, context) =>
    (await import("./cli/run.ts")).runOpenspec(Array.isArray(argv) ? argv : [], context),
};

export default withContextDefaults<OpenspecOptions>({
  name: "openspec",
  apiVersion: 1,
  description: "Keeps the OpenSpec change in progress in front of the agent, and checks specs as they are written.",
  codes,
  options: async () => (await import("./options.ts")).schema,
  // No filter on paths, since a command such as `openspec archive NAME` names none.
  when: { events: ["prompt", "after-tool"] },
  observe,
  blocks: readBlocks,
  commands: async () => [command],
});
