import { join } from "node:path";
import { fail } from "../messages.ts";
import { METADATA_FILE } from "../project/items.ts";
import { hasMarker, readMetadata } from "../project/metadata.ts";
import type { Project } from "../project/project.ts";
import { DEFAULT_SCHEMA, loadSchema } from "./load-schema.ts";
import { findOutputs } from "./outputs.ts";
import { type Artifact, buildOrder, isSpecsArtifact, type Schema } from "./schema.ts";

export interface ArtifactState extends Artifact {
  status: "done" | "skipped" | "ready" | "blocked";
  /** Its files that exist, relative to the change. */
  outputs: string[];
  /** The artifacts that it requires and that are still to be written. */
  missing: string[];
}

/** How far a change's planning has come. */
export interface ChangeGraph {
  name: string;
  directory: string;
  schema: Schema;
  skipsSpecs: boolean;
  /** In build order. */
  artifacts: ArtifactState[];
}

/** The schema is `schemaName`, else the change's own, else the project's, else the default. */
export async function readGraph(project: Project, name: string, schemaName?: string): Promise<ChangeGraph> {
  const directory = join(project.changesDirectory, name);
  const metadata = await readMetadata(project, directory);
  if (metadata.problem) {
    fail("change_error", `${join(directory, METADATA_FILE)} cannot be used: ${metadata.problem}.`, "Correct it.");
  }
  const schema = await loadSchema(project, schemaName ?? metadata.schema ?? (await projectSchemaName(project)));
  const skipsSpecs = hasMarker(metadata, "skip_specs");
  const artifacts: ArtifactState[] = [];
  for (const artifact of buildOrder(schema.artifacts)) {
    const outputs = await findOutputs(directory, artifact.generates);
    const missing = artifact.requires.filter((id) => artifacts.some((other) => other.id === id && !isSettled(other)));
    let status: ArtifactState["status"] = missing.length > 0 ? "blocked" : "ready";
    if (skipsSpecs && isSpecsArtifact(artifact)) status = "skipped";
    if (outputs.length > 0) status = "done";
    artifacts.push({ ...artifact, status, outputs, missing });
  }
  return { name, directory, schema, skipsSpecs, artifacts };
}

export async function projectSchemaName(project: Project): Promise<string> {
  return (await project.config()).schema ?? DEFAULT_SCHEMA;
}

export function isSettled({ status }: ArtifactState): boolean {
  return status === "done" || status === "skipped";
}

export function nextArtifact(graph: ChangeGraph): ArtifactState | undefined {
  return graph.artifacts.find(({ status }) => status === "ready");
}

/** The unwritten artifacts that implementation rests on, directly or through others. */
export function missingPrerequisites(graph: ChangeGraph): ArtifactState[] {
  const needed = new Set(graph.schema.apply.requires);
  for (const { id, requires } of graph.artifacts.toReversed()) {
    if (needed.has(id)) for (const need of requires) needed.add(need);
  }
  return graph.artifacts.filter((artifact) => needed.has(artifact.id) && !isSettled(artifact));
}
