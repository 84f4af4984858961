import { join } from "node:path";
import { type ChangeGraph, missingPrerequisites } from "../artifacts/graph.ts";
import { readTasks } from "../artifacts/progress.ts";
import { isSpecsArtifact } from "../artifacts/schema.ts";
import { METADATA_FILE } from "../project/items.ts";
import type { Root } from "../project/root.ts";
import { instructionsCommand, outputPaths, unlessEmpty } from "./workflow.ts";

/** Where the implementation of a change stands. */
export interface Work {
  /** The existing files of each artifact. */
  contextFiles: Record<string, string[]>;
  progress: { total: number; complete: number; remaining: number };
  tasks: { id: string; description: string; done: boolean }[];
  taskTrackingConfigured: boolean;
  state: "blocked" | "ready" | "all_done";
  missingArtifacts: string[] | undefined;
  missingPrerequisites: string[] | undefined;
  warnings: string[] | undefined;
  instruction: string;
}

export async function describeWork(graph: ChangeGraph, root: Root): Promise<Work> {
  const { requires, tracks, instruction } = graph.schema.apply;
  const { tasks: boxes, done } = tracks ? await readTasks(graph.directory, tracks) : { tasks: [], done: 0 };
  // A checkbox with no text counts towards progress, but is nothing that can be worked on.
  const tasks = boxes
    .filter(({ description }) => description)
    .map(({ description, done }, index) => ({ id: String(index + 1), description, done }));
  const missing = missingPrerequisites(graph).map(({ id }) => id);
  const missingArtifacts = requires.filter((id) => missing.includes(id));

  const decide = (): [Work["state"], string] => {
    if (missingArtifacts.length > 0) {
      const command = instructionsCommand(missing[0] ?? "", graph.name, root);
      return ["blocked", `Planning is not finished: write ${missing.join(", ")}. Start with ${command}.`];
    }
    if (!tracks) return ["ready", instruction?.trim() ?? "Read the change's files, then implement it."];
    if (tasks.length === 0) return ["blocked", `List the work as checkboxes in ${join(graph.directory, tracks)}.`];
    if (done === boxes.length) return ["all_done", "Every task is ticked. Check the result, then archive the change."];
    const standard =
      "Read the change's files, then do the open tasks in order. Tick each one when it is done, and ask when one is unclear.";
    return ["ready", instruction?.trim() ?? standard];
  };
  const [state, text] = decide();
  const specs = graph.artifacts.filter(isSpecsArtifact);
  const lacksDeltas = !graph.skipsSpecs && specs.length > 0 && specs.every(({ outputs }) => outputs.length === 0);
  const warning = `The change has no delta, so it does not validate. Write one, or set skip_specs in ${METADATA_FILE}.`;
  const written = graph.artifacts.filter(({ outputs }) => outputs.length > 0);
  return {
    contextFiles: Object.fromEntries(written.map((each) => [each.id, outputPaths(graph, each).existingOutputPaths])),
    progress: { total: boxes.length, complete: done, remaining: boxes.length - done },
    tasks,
    taskTrackingConfigured: tracks !== undefined,
    state,
    missingArtifacts: unlessEmpty(missingArtifacts),
    missingPrerequisites: unlessEmpty(missing),
    warnings: lacksDeltas && state !== "blocked" ? [warning] : undefined,
    instruction: text,
  };
}
