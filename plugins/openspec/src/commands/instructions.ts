import { join } from "node:path";
import { type ChangeGraph, isSettled, readGraph } from "../artifacts/graph.ts";
import { readGuide } from "../artifacts/templates.ts";
import { type Answer, type Call, noteConfigProblems, openRoot } from "../cli/call.ts";
import { fail } from "../messages.ts";
import type { Config } from "../project/config.ts";
import { METADATA_FILE } from "../project/items.ts";
import type { Project } from "../project/project.ts";
import type { Root } from "../project/root.ts";
import { type IndexedReference, indexReferences, renderReference } from "../stores/reference-index.ts";
import { describeWork } from "./apply.ts";
import { chooseChange, suggest } from "./choose.ts";
import { commandIn, outputPaths, planningHome, unlessEmpty } from "./workflow.ts";

interface Briefing {
  project: Project;
  root: Root;
  config: Config;
  graph: ChangeGraph;
  references: IndexedReference[] | undefined;
}

export async function instructions(call: Call): Promise<Answer> {
  const { root, project } = await openRoot(call);
  const changeName = chooseChange(call, project);
  const config = await project.config();
  await noteConfigProblems(call, project);
  if (call.operand === "archive") {
    const advice = adviceFor(config, "archive");
    const how = `When its tasks are done, ${commandIn(root, ["archive", changeName, "--yes"])} merges its deltas and moves it.`;
    const lines = (): string[] => [`# Archiving ${changeName}`, how, ...renderAdvice(advice)];
    return { document: { changeName, ...advice, root }, lines };
  }
  const graph = await readGraph(project, changeName, call.value("schema"));
  const references =
    config.references.length > 0 ? await indexReferences(project.env, config.references, root.store_id) : [];
  const briefing = { project, root, config, graph, references: unlessEmpty(references) };
  return call.operand === "apply" ? applyInstructions(briefing) : artifactInstructions(briefing, call.operand ?? "");
}

function artifactInstructions({ project, root, config, graph, references }: Briefing, id: string): Answer {
  const artifact = graph.artifacts.find((candidate) => candidate.id === id);
  if (!artifact) {
    const choices = suggest(id, [...graph.artifacts.map((other) => other.id), "apply", "archive"]);
    fail("change_error", id ? `The schema ${graph.schema.name} has no artifact ${id}.` : "Name the artifact.", choices);
  }
  const { instruction, template } = readGuide(project.env, graph.schema, artifact);
  const warning = `skip_specs is set in ${METADATA_FILE}, so write nothing for this artifact. Unset it if specs must change.`;
  const dependencies = artifact.requires
    .flatMap((need) => graph.artifacts.filter((other) => other.id === need))
    .map((other) => ({
      id: other.id,
      done: isSettled(other),
      path: other.generates,
      description: other.description,
      ...(other.status === "skipped" ? { skipped: true } : {}),
    }));
  const document = {
    changeName: graph.name,
    artifactId: id,
    schemaName: graph.schema.name,
    changeDir: graph.directory,
    planningHome: planningHome(project),
    ...outputPaths(graph, artifact),
    description: artifact.description,
    instruction,
    context: config.context?.trim() || undefined,
    rules: unlessEmpty(config.rules.get(id)),
    references,
    ...(artifact.status === "skipped" ? { skipped: true, warning } : {}),
    template,
    dependencies,
    unlocks: graph.schema.artifacts.filter(({ requires }) => requires.includes(id)).map((other) => other.id),
    root,
  };
  const reading = dependencies.map(
    ({ path, done }) => `${join(graph.directory, path)}${done ? "" : " (not written yet)"}`,
  );
  const lines = (): string[] => [
    `# ${id} for ${graph.name}`,
    artifact.status === "skipped" ? warning : `Write ${document.resolvedOutputPath}. ${artifact.description}`,
    ...part("Read first", bullets(reading)),
    ...part("Instructions", instruction),
    ...part("Project context", document.context),
    ...part("Project rules", bullets(document.rules)),
    ...renderReferences(references),
    ...part("Template", template),
  ];
  return { document, lines };
}

async function applyInstructions({ root, config, graph, references }: Briefing): Promise<Answer> {
  const work = await describeWork(graph, root);
  const advice = adviceFor(config, "apply");
  const change = { changeName: graph.name, changeDir: graph.directory, schemaName: graph.schema.name };
  const tasks = work.tasks.map(({ description, done }) => `[${done ? "x" : " "}] ${description}`);
  const lines = (): string[] => [
    `# Implementing ${graph.name}`,
    work.instruction,
    ...(work.warnings ?? []),
    ...part("Read first", bullets(Object.values(work.contextFiles).flat())),
    ...part(`Tasks (${work.progress.complete} of ${work.progress.total} done)`, bullets(tasks)),
    ...renderAdvice(advice),
    ...renderReferences(references),
  ];
  return { document: { ...change, ...work, references, ...advice, root }, lines };
}

type Advice = { context: string | undefined; operationGuidance: string[] | undefined };

function adviceFor({ context, guidance }: Config, operation: string): Advice {
  return { context: context?.trim() ? context : undefined, operationGuidance: unlessEmpty(guidance.get(operation)) };
}

function renderAdvice({ context, operationGuidance }: Advice): string[] {
  return [...part("Project context", context), ...part("Project guidance", bullets(operationGuidance))];
}

function renderReferences(references: IndexedReference[] | undefined): string[] {
  return part("Referenced stores (read-only)", references?.map(renderReference).join("\n"));
}

function part(title: string, text: string | undefined): string[] {
  return text ? ["", `## ${title}`, text.trimEnd()] : [];
}

function bullets(items: string[] | undefined): string | undefined {
  return items?.map((item) => `- ${item}`).join("\n");
}
