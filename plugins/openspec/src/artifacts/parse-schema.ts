import { isRecord } from "@cuecard/core";
import { isListOf, isString, isText } from "../project/yaml.ts";
import { type Artifact, buildOrder, type Schema } from "./schema.ts";

/** The value of a `schema.yaml` as a schema, or the first thing wrong with it. */
export function parseSchema(raw: unknown): Pick<Schema, "description" | "artifacts" | "apply"> | string {
  if (!isRecord(raw) || !isText(raw.name)) return "it needs a name";
  if (!Number.isInteger(raw.version) || Number(raw.version) < 1) return "version must be a whole number from 1 up";
  const { description = "" } = raw;
  if (!isString(description)) return "description must be text";
  if (!Array.isArray(raw.artifacts) || raw.artifacts.length === 0) return "it needs a list of artifacts";
  const artifacts: Artifact[] = [];
  for (const entry of raw.artifacts) {
    const artifact = parseArtifact(entry);
    if (isString(artifact)) return `artifact ${artifacts.length + 1} ${artifact}`;
    artifacts.push(artifact);
  }
  const ids = artifacts.map(({ id }) => id);
  const apply = raw.apply === undefined ? { requires: ids } : parseApply(raw.apply);
  if (isString(apply)) return apply;
  const repeated = ids.find((id, index) => ids.indexOf(id) < index);
  if (repeated) return `two artifacts have the id ${repeated}`;
  const unknown = [...artifacts, apply].flatMap(({ requires }) => requires).find((id) => !ids.includes(id));
  if (unknown !== undefined) return `${unknown} is required, but is not an artifact`;
  const ordered = buildOrder(artifacts);
  const stuck = artifacts.filter((artifact) => !ordered.includes(artifact)).map(({ id }) => id);
  return stuck.length > 0 ? `${stuck.join(", ")} wait on a cycle of requires` : { description, artifacts, apply };
}

function parseArtifact(raw: unknown): Artifact | string {
  if (!isRecord(raw)) return "must be a mapping";
  const { id, generates, description, template, instruction, requires = [] } = raw;
  if (!isText(id) || !isString(description)) return "needs an id and a description";
  if (!isInnerPath(generates) || !isInnerPath(template)) return "needs generates and template as paths without ..";
  if (instruction !== undefined && !isString(instruction)) return "has an instruction that is not text";
  if (!isListOf(requires, isString)) return "has requires that is not a list of ids";
  return { id, generates, description, template, instruction, requires };
}

function parseApply(raw: unknown): Schema["apply"] | string {
  const { requires, tracks = null, instruction } = isRecord(raw) ? raw : {};
  if (!isListOf(requires, isString) || requires.length === 0) return "apply.requires must list artifact ids";
  if (tracks !== null && !isInnerPath(tracks)) return "apply.tracks must be a path without ..";
  if (instruction !== undefined && !isString(instruction)) return "apply.instruction must be text";
  return { requires, tracks: tracks ?? undefined, instruction };
}

function isInnerPath(value: unknown): value is string {
  return isText(value) && !/^([/\\]|[a-z]:)|(^|[/\\])\.\.([/\\]|$)|\0/i.test(value);
}
