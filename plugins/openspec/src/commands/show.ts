import { join } from "node:path";
import { type Answer, type Call, openRoot } from "../cli/call.ts";
import { COMMAND, counted, fail } from "../messages.ts";
import type { Delta, Operation } from "../parsing/delta.ts";
import { joinLines, parseLines } from "../parsing/markdown.ts";
import { parseProposal } from "../parsing/proposal.ts";
import {
  type Requirement,
  type RequirementBlock,
  requirementOfBlock,
  requirementOfSection,
} from "../parsing/requirement.ts";
import { parseOutline } from "../parsing/spec.ts";
import { readDeltas } from "../project/deltas.ts";
import { readText } from "../project/disk.ts";
import { type Project, specPath } from "../project/project.ts";
import type { Root } from "../project/root.ts";
import { chooseItemType, refuseNesting } from "./choose.ts";
import type { Comparison } from "./show-diff.ts";

interface ShownDelta extends Comparison {
  spec: string;
  operation: Operation;
  description: string;
  requirement?: Requirement;
  requirements?: Requirement[];
  rename?: { from: string; to: string };
}

export async function show(call: Call): Promise<Answer> {
  const { root, project } = await openRoot(call);
  const name = call.operand;
  if (!name) fail("show_error", "Name the change or spec to show.", `See ${COMMAND} list.`);
  const type = chooseItemType(call, project, name, "show_error");
  return type === "change" ? showChange(call, project, root, name) : showSpec(call, project, root, name);
}

function showSpec(call: Call, project: Project, root: Root, id: string): Answer {
  const path = specPath(project, id);
  const text = readText(path) ?? fail("show_error", `${path} does not exist.`, `See ${COMMAND} list --specs.`);
  if (!call.json) return { lines: () => [text.trimEnd()] };
  const outline = parseOutline(parseLines(text));
  if ("missing" in outline) failMissing(path, outline.missing);
  let requirements = outline.requirements.children.map(requirementOfSection);
  const position = call.value("requirement");
  if (position !== undefined) {
    if (call.has("requirements")) fail("show_error", "--requirement and --requirements conflict.", "Pass only one.");
    const chosen = requirements[Number.parseInt(position, 10) - 1];
    if (!chosen)
      fail(
        "show_error",
        `There is no requirement ${position}.`,
        `${id} has ${counted(requirements.length, "requirement")}.`,
      );
    requirements = [chosen];
  }
  if (call.has("requirements") || call.has("no-scenarios")) {
    requirements = requirements.map((requirement) => ({ ...requirement, scenarios: [] }));
  }
  const overview = joinLines(outline.purpose.body).trim();
  const metadata = { version: "1.0.0", format: "openspec" };
  return { document: { id, title: id, overview, requirementCount: requirements.length, requirements, metadata, root } };
}

async function showChange(call: Call, project: Project, root: Root, id: string): Promise<Answer> {
  refuseNesting(project, id, "show_error");
  const directory = join(project.changesDirectory, id);
  const path = join(directory, "proposal.md");
  const text = readText(path) ?? fail("show_error", `${path} does not exist.`, `See ${COMMAND} status --change ${id}.`);
  const compare = call.has("diff") ? (await import("./show-diff.ts")).compareRequirement : undefined;
  const files = readDeltas(directory);
  const written = files.flatMap(({ id: spec, delta }) =>
    describeDelta(spec, delta, (block) => compare?.(delta, block, readText(specPath(project, spec))) ?? {}),
  );
  if (!call.json) return { lines: () => [text.trimEnd(), ...(compare ? written.flatMap(renderDelta) : [])] };
  const proposal = parseProposal(text);
  if ("missing" in proposal) failMissing(path, proposal.missing);
  const deltas = files.some(({ delta }) => delta.operations.length > 0) ? written : proposal.listed;
  return { document: { id, title: proposal.title ?? id, deltaCount: deltas.length, deltas, root } };
}

function describeDelta(spec: string, delta: Delta, compare: (block: RequirementBlock) => Comparison): ShownDelta[] {
  const describe = (operation: Operation, verb: string, block: RequirementBlock): ShownDelta => {
    const requirement = requirementOfBlock(block);
    const description = `${verb} requirement: ${requirement.text}`;
    return { spec, operation, description, requirement, requirements: [requirement] };
  };
  return [
    ...delta.added.map((block) => describe("ADDED", "Add", block)),
    ...delta.modified.map((block) => ({ ...describe("MODIFIED", "Modify", block), ...compare(block) })),
    ...delta.removed.map((block) => describe("REMOVED", "Remove", block)),
    ...delta.renamed.map(({ from, to }) => ({
      spec,
      operation: "RENAMED" as const,
      description: `Rename requirement from "${from}" to "${to}"`,
      rename: { from, to },
    })),
  ];
}

function renderDelta({ spec, description, diff, warning }: ShownDelta): string[] {
  return ["", `${spec}: ${description}`, ...(warning ? [warning] : []), ...(diff ? [diff] : [])];
}

function failMissing(path: string, section: string): never {
  return fail("show_error", `${path} has no "## ${section}" section, or an empty one.`, "Write that section.");
}
