import { diagnosticOf, MAIN_AGENT, withContextDefaults } from "@cuecard/core";
import { codes } from "./codes.ts";
import { guardClear } from "./guard.ts";
import { renewHolds } from "./holders.ts";
import { leftoverBlock, mirrorBlock, recordMirror } from "./mirror.ts";
import type { TodosOptions } from "./options.ts";
import { isOpen, readStore } from "./store.ts";
import { yieldTakenTasks } from "./takeovers.ts";
import { worktreeBlock } from "./worktree-block.ts";

export type { TodosOptions };

export default withContextDefaults<TodosOptions>({
  name: "todos",
  apiVersion: 1,
  description: "Keeps a task list that outlives compaction, restarts and a change of host.",
  codes,
  options: async () => (await import("./options.ts")).schema,
  when: { events: ["prompt", "before-tool", "after-tool", "stop"] },

  async observe(context) {
    recordMirror(context);
    await yieldTakenTasks(context);
    renewHolds(context);
  },

  guard: guardClear,

  blocks(context) {
    // A subagent works on what its parent gave it, and is sent no list.
    if (context.event.agent !== MAIN_AGENT) return [];
    const store = readStore(context.state.worktree);
    return [worktreeBlock, mirrorBlock, leftoverBlock].flatMap((makeBlock) => makeBlock(context, store) ?? []);
  },

  check({ state }) {
    try {
      readStore(state.worktree);
      return [];
    } catch (error) {
      return [diagnosticOf(error, "todo_list_unreadable")];
    }
  },

  reportStatus({ state }) {
    const { tasks } = readStore(state.worktree);
    const held = tasks.flatMap(({ id, text, holder }) =>
      holder && !holder.isElsewhere ? [{ conversation: holder.conversation, text: `#${id} ${text}` }] : [],
    );
    const open = tasks.filter(isOpen).length;
    return { tasks: held, lines: open > 0 ? [`Open tasks: ${open}`] : [], data: { open } };
  },

  commands: async () => (await import("./commands.ts")).commands,
});
