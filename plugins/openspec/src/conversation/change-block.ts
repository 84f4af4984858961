import { join } from "node:path";
import { type Block, messageOf, oneLine, shellQuote } from "@cuecard/core";
import { type ChangeGraph, nextArtifact } from "../artifacts/graph.ts";
import type { Progress } from "../artifacts/progress.ts";
import type { Project } from "../project/project.ts";
import { readChangeState } from "./change-state.ts";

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

interface Reader {
  /** Whether the conversation has named the change or written to it. */
  isNamed: boolean;
  /** Gives the words that run cuecard, where it can be run. */
  cli(): string | undefined;
}

/** Where a change stands and what to read. A finished change that nobody has named gets no reading list. */
export async function changeBlock(project: Project, name: string, reader: Reader): Promise<Block> {
  const directory = join(project.changesDirectory, name);
  const block = { id: ID, name: NAME, brief: `The change in progress is in ${directory}.` };
  try {
    const { graph, progress } = await readChangeState(project, name);
    const summary = `${oneLine(name)}: ${describeProgress(graph, progress, reader)}`;
    const isFinished = progress.tasks.length > 0 && progress.done === progress.tasks.length;
    return { ...block, content: isFinished && !reader.isNamed ? summary : `${summary}\n${renderReadingList(graph)}` };
  } catch (error) {
    return { ...block, content: `${oneLine(name)}: ${oneLine(messageOf(error))}` };
  }
}

function renderReadingList({ artifacts, directory }: ChangeGraph): string {
  const files = artifacts.flatMap(({ outputs, generates }) =>
    outputs.length > LISTED_OUTPUTS ? [generates] : outputs,
  );
  if (files.length === 0) return `Its folder is ${directory}/.`;
  return `Read in ${directory}/: ${files.map((file) => oneLine(file)).join(", ")}`;
}

function describeProgress(graph: ChangeGraph, { tasks, done }: Progress, { cli }: Reader): string {
  const { artifacts } = graph;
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
