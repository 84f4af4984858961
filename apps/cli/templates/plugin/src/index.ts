import { definePlugin } from "@cuecard/core";
import type { Options } from "./options.ts";

const isFrozen = (path: string, { paths }: Options): boolean =>
  paths.some((frozen) => `${path}/`.startsWith(frozen.replace(/\/?$/, "/")));

export default definePlugin<Options>({
  name: "PLUGIN_NAME",
  apiVersion: 1,
  description: "Tells agents which paths are frozen, and stops a write there.",

  // Loaded only at a conversation's start and when the config changes, which keeps zod out of other events.
  options: async () => (await import("./options.ts")).schema,

  // A conversation's start and a compaction match every filter, so the block needs no event of its own.
  when: { events: ["before-tool"] },

  // Say what is true now. cuecard sends it once, again when it changes, and again after a compaction.
  blocks({ options }) {
    if (options.paths.length === 0) return [];
    return [
      { id: "frozen", name: "Frozen paths", content: `Do not change ${options.paths.join(", ")}. ${options.reason}` },
    ];
  },

  guard(action, { options }) {
    const paths = action.writes.filter((path) => isFrozen(path, options));
    if (paths.length === 0) return undefined;
    return { decision: "ask", reason: `${paths[0]} is frozen. ${options.reason}`, paths };
  },

  commands: async () => [
    {
      path: ["PLUGIN_NAME", "check"],
      description: "Say whether a path is frozen.",
      access: "tool",
      // It changes no file, so plan mode lets it run.
      effect: "none",
      arguments: [{ name: "path", required: true, description: "A path from the project's root." }],
      run({ path }, { options }) {
        const frozen = isFrozen(String(path), options);
        return { data: { frozen }, text: `${path} is ${frozen ? "frozen" : "not frozen"}.` };
      },
    },
  ],
});
