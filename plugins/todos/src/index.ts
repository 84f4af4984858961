import { definePlugin, diagnosticOf } from "@cuecard/core";
import { codes } from "./codes.ts";
import { leftoverBlock, mirrorBlock, recordMirror } from "./mirror.ts";
import type { TodosOptions } from "./options.ts";
import { readStore } from "./store.ts";
import { worktreeBlock } from "./worktree-block.ts";

export type { TodosOptions };

export default definePlugin<TodosOptions>({
  name: "todos",
  apiVersion: 1,
  description: "Keeps a task list that outlives compaction, restarts and a change of host.",
  codes,
  options: async () => (await import("./options.ts")).schema,
  when: { events: ["prompt", "before-tool", "after-tool", "stop"] },

  observe: recordMirror,

  blocks(context) {
    const store = readStore(context.state.worktree);
    return [worktreeBlock, mirrorBlock, leftoverBlock].flatMap((blockOf) => blockOf(context, store) ?? []);
  },

  check({ state }) {
    try {
      readStore(state.worktree);
      return [];
    } catch (error) {
      return [diagnosticOf(error, "todo_list_unreadable")];
    }
  },

  commands: async () => (await import("./commands.ts")).commands,
});
