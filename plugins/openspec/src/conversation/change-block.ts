import { join } from "node:path";
import { type Block, messageOf, oneLine, shellQuote } from "@cuecard/core";
import { type ChangeGraph, nextArtifact, readGraph } from "../artifacts/graph.ts";
import { readTasks, tasksPattern } from "../artifacts/progress.ts";
import type { Project } from "../project/project.ts";

const ID = "change";
const NAME = "OpenSpec change";
const LISTED_CHANGES = 5;
const LISTED_OUTPUTS = 2;
const TASK_LIMIT = 160;

/** One line for a project with several changes, none of them chosen. */
export function choiceBlock(project: Project, names: string[]): Block {
  const listed = names.length > LISTED_CHANGES ? "" : `: ${names.map((name) => oneLine(name)).join(", ")}`;
  return { id: ID, name: NAME, content: `${names.length} changes are open in ${project.changesDirectory}${listed}.` };
}

/** Where a change stands and what to read. `cli` gives the words that run cuecard, where it can be run. */
export async function changeBlock(project: Project, name: string, cli: () => string | undefined): Promise<Block> {
  const directory = join(project.changesDirectory, name);
  const block = { id: ID, name: NAME, brief: `The change in progress is in ${directory}.` };
  try {
    const graph = await readGraph(project, name);
    const files = graph.artifacts.flatMap(({ outputs, generates }) =>
      outputs.length > LISTED_OUTPUTS ? [generates] : outputs,
    );
    const reading =
      files.length > 0
        ? `Read in ${directory}/: ${files.map((file) => oneLine(file)).join(", ")}`
        : `Its folder is ${directory}/.`;
    return { ...block, content: `${oneLine(name)}: ${await describeProgress(graph, cli)}\n${reading}` };
  } catch (error) {
    return { ...block, content: `${oneLine(name)}: ${oneLine(messageOf(error))}` };
  }
}

async function describeProgress(graph: ChangeGraph, cli: () => string | undefined): Promise<string> {
  const { schema, artifacts } = graph;
  const { tasks, done } = await readTasks(graph.directory, schema.apply.tracks ?? tasksPattern(schema) ?? "tasks.md");
  const hint = (words: string): string => {
    const command = cli();
    return command ? ` (\`${command} openspec ${words} ${shellQuote(graph.name)}\`)` : "";
  };
  if (tasks.length > 0) {
    const next = tasks.find((task) => !task.done && task.description);
    const progress = `${done} of ${tasks.length} tasks done.`;
    if (next) return `${progress} Next: ${oneLine(next.description, TASK_LIMIT)}`;
    return done < tasks.length ? progress : `${progress} It is ready to archive${hint("archive")}.`;
  }
  const next = nextArtifact(graph);
  const progress = `${artifacts.filter(({ status }) => status === "done").length} of ${artifacts.length} artifacts written.`;
  if (!next) return `${progress} It lists no tasks.`;
  return `${progress} Next: write ${oneLine(next.generates)}${hint(`instructions ${shellQuote(next.id)} --change`)}.`;
}
