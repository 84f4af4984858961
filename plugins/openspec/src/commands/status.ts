import { type Diagnostic, diagnosticOf } from "@cuecard/core";
import { type ChangeGraph, isSettled, nextArtifact, readGraph } from "../artifacts/graph.ts";
import { loadSchema } from "../artifacts/load-schema.ts";
import { type Answer, byName, type Call, openRoot, table } from "../cli/call.ts";
import { fail } from "../messages.ts";
import { changeNames } from "../project/items.ts";
import type { Project } from "../project/project.ts";
import type { Root } from "../project/root.ts";
import { chooseChange, refuseNesting } from "./choose.ts";
import { instructionsCommand, outputPaths, planningHome } from "./workflow.ts";

export async function status(call: Call): Promise<Answer> {
  if (call.has("all") && call.has("change")) fail("change_error", "--all and --change conflict.", "Pass only one.");
  const { root, project } = await openRoot(call);
  const schema = call.value("schema");
  if (call.has("all") && schema) await loadSchema(project, schema);
  if (!call.value("change") && changeNames(project).length === 0) {
    const message = "There are no active changes.";
    return { document: { changes: [], message, root }, lines: () => [message] };
  }
  if (call.has("all")) return statusOfAll(project, root, schema);
  const graph = await readGraph(project, chooseChange(call, project), schema);
  return { document: { ...describeGraph(project, root, graph), root }, lines: () => renderGraph(root, graph) };
}

async function statusOfAll(project: Project, root: Root, schema: string | undefined): Promise<Answer> {
  const changes: object[] = [];
  const graphs: ChangeGraph[] = [];
  const findings: Diagnostic[] = [];
  for (const changeName of changeNames(project).sort(byName)) {
    try {
      refuseNesting(project, changeName, "change_error");
      const graph = await readGraph(project, changeName, schema);
      graphs.push(graph);
      changes.push(describeGraph(project, root, graph));
    } catch (error) {
      const failure = diagnosticOf(error, "change_error");
      findings.push(failure);
      changes.push({ changeName, status: [failure] });
    }
  }
  const lines = (): string[] => graphs.flatMap((graph) => ["", ...renderGraph(root, graph)]).slice(1);
  return { document: { changes, root }, lines, findings, failed: findings.length > 0 };
}

function describeGraph(project: Project, root: Root, graph: ChangeGraph): object {
  const isComplete = graph.artifacts.every(isSettled);
  return {
    changeName: graph.name,
    schemaName: graph.schema.name,
    planningHome: planningHome(project),
    changeRoot: graph.directory,
    artifactPaths: Object.fromEntries(graph.artifacts.map((artifact) => [artifact.id, outputPaths(graph, artifact)])),
    isPlanningComplete: isComplete,
    isComplete,
    applyRequires: graph.schema.apply.requires,
    nextSteps: [nextStep(root, graph)],
    actionContext: {
      mode: "repo-local",
      sourceOfTruth: "repo",
      planningArtifacts: graph.artifacts.map(({ id }) => id),
      linkedContext: [],
      allowedEditRoots: [project.root],
      requiresAffectedAreaSelection: false,
      constraints: ["Keep this change's edits inside allowedEditRoots."],
    },
    artifacts: graph.artifacts.map(({ id, generates, status, requires, missing }) => ({
      id,
      outputPath: generates,
      status,
      requires,
      ...(status === "blocked" ? { missingDeps: missing } : {}),
    })),
  };
}

function nextStep(root: Root, graph: ChangeGraph): string {
  const next = nextArtifact(graph);
  const command = instructionsCommand(next?.id ?? "apply", graph.name, root);
  return next ? `Write ${next.id} next; ${command} says how.` : `Planning is complete; ${command} lists the work.`;
}

function renderGraph(root: Root, graph: ChangeGraph): string[] {
  const rows = graph.artifacts.map(({ id, generates, status, missing }) => [
    `  ${id}`,
    generates,
    status === "blocked" ? `blocked by ${missing.join(", ")}` : status,
  ]);
  return [`${graph.name} (${graph.schema.name})`, ...table(rows), nextStep(root, graph)];
}
