import { createProject } from "@cuecard/testkit";
import plugin from "../src/index.ts";

export async function projectWith(tasks = [], options = {}) {
  const project = await createProject({ plugins: [plugin], config: { plugins: { todos: options } } });
  const todo = (verb, input = {}) => project.run(["todo", verb], input);
  for (const text of tasks) await todo("add", { text });
  return { project, todo };
}

/** The lines of the block `id` in a turn; undefined if it was not sent. */
export function linesOf(turn, id = "list") {
  return turn.blocks.find((block) => block.id === id)?.content.split("\n");
}
