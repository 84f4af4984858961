import { join } from "node:path";
import { parseTasks, type Task } from "../parsing/tasks.ts";
import { readText } from "../project/disk.ts";
import { readMetadata } from "../project/metadata.ts";
import type { Project } from "../project/project.ts";
import { projectSchemaName } from "./graph.ts";
import { loadSchema } from "./load-schema.ts";
import { findOutputs } from "./outputs.ts";
import type { Schema } from "./schema.ts";

export interface TaskFile {
  /** Relative to the change. */
  path: string;
  text: string;
  tasks: Task[];
}

export interface Progress {
  files: TaskFile[];
  tasks: Task[];
  done: number;
}

export async function readTasks(changeDirectory: string, pattern: string): Promise<Progress> {
  const files = (await findOutputs(changeDirectory, pattern)).map((path) => {
    const text = readText(join(changeDirectory, path)) ?? "";
    return { path, text, tasks: parseTasks(text) };
  });
  const tasks = files.flatMap((file) => file.tasks);
  return { files, tasks, done: tasks.filter((task) => task.done).length };
}

/** A change's schema; undefined where its metadata or the schema is broken. */
export async function schemaOfChange(project: Project, changeDirectory: string): Promise<Schema | undefined> {
  const { problem, schema } = await readMetadata(project, changeDirectory);
  if (problem) return undefined;
  return loadSchema(project, schema ?? (await projectSchemaName(project))).catch(() => undefined);
}

/** The path or glob of the artifact that holds a schema's tasks, if it has one. */
export function tasksPattern(schema: Schema | undefined): string | undefined {
  const tracks = schema?.apply.tracks;
  return schema?.artifacts.find(({ id, generates }) => (tracks ? generates === tracks : id === "tasks"))?.generates;
}

/** A change's tasks. Where its schema does not say, they are in tasks.md, so that open ones still hold up archive. */
export async function readProgress(project: Project, changeDirectory: string): Promise<Progress> {
  return readTasks(changeDirectory, tasksPattern(await schemaOfChange(project, changeDirectory)) ?? "tasks.md");
}
