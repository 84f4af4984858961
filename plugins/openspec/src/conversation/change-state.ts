import { join } from "node:path";
import { createFileCache, realPath } from "@cuecard/files";
import { type ChangeGraph, readGraph } from "../artifacts/graph.ts";
import { listSchemaFolders } from "../artifacts/load-schema.ts";
import { type Progress, readTasks, tasksPattern } from "../artifacts/progress.ts";
import { CONFIG_FILES } from "../project/config.ts";
import { readEntries, readKind } from "../project/disk.ts";
import type { Project } from "../project/project.ts";

export interface ChangeState {
  graph: ChangeGraph;
  progress: Progress;
}

const states = createFileCache<ChangeState>();

/** How far a change has come. It is read again only when one of its files, the config or a schema has changed. */
export function readChangeState(project: Project, name: string): Promise<ChangeState> {
  const directory = join(project.changesDirectory, name);
  const schemaFolders = listSchemaFolders(project).map(([, folder]) => folder);
  return states.get({
    root: directory,
    version: schemaFolders.join("\0"),
    async build(track) {
      for (const file of CONFIG_FILES) track(join(project.root, file));
      const seen = new Set<string>();
      for (const path of [directory, ...schemaFolders]) trackTree(path, track, seen);
      const graph = await readGraph(project, name);
      const { schema } = graph;
      return { graph, progress: await readTasks(directory, schema.apply.tracks ?? tasksPattern(schema) ?? "tasks.md") };
    },
  });
}

/** Tracks a path and all that lies below it. `seen` keeps a link from leading round in a circle. */
function trackTree(path: string, track: (path: string) => void, seen: Set<string>): void {
  track(path);
  if (!isDirectory(path) || seen.has(realPath(path))) return;
  seen.add(realPath(path));
  for (const { name } of readEntries(path)) if (name !== ".git") trackTree(join(path, name), track, seen);
}

function isDirectory(path: string): boolean {
  try {
    return readKind(path) === "directory";
  } catch {
    // A link to itself is no reason to withhold the block.
    return false;
  }
}
