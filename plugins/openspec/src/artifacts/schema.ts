import { join } from "node:path";
import { COMMAND, fail } from "../messages.ts";
import { entriesOf, kindOf } from "../project/disk.ts";
import { isOneSegment } from "../project/items.ts";
import type { Project } from "../project/project.ts";
import { dataDirectory } from "../project/user-directories.ts";
import { readYaml } from "../project/yaml.ts";
import { SPEC_DRIVEN } from "./spec-driven.ts";

/** One file, or set of files, that a change is planned in. */
export interface Artifact {
  id: string;
  /** A path or glob, relative to the change. */
  generates: string;
  description: string;
  /** A file in the schema's `templates/` folder. */
  template: string;
  instruction?: string | undefined;
  requires: string[];
}

export interface Schema {
  name: string;
  description: string;
  source: "project" | "user" | "package";
  /** Left out for the built-in schema, which has no files. */
  directory?: string;
  artifacts: Artifact[];
  /** What implementation needs first, and the file whose checkboxes track it. */
  apply: { requires: string[]; tracks?: string | undefined; instruction?: string | undefined };
}

export const DEFAULT_SCHEMA: string = SPEC_DRIVEN.name;

function folders(project: Project): [Schema["source"], string][] {
  return [
    ["project", join(project.root, "openspec", "schemas")],
    ["user", join(dataDirectory(), "schemas")],
  ];
}

export function schemaNames(project: Project): string[] {
  const names = folders(project).flatMap(([, folder]) =>
    entriesOf(folder).flatMap(({ name }) => (kindOf(join(folder, name, "schema.yaml")) ? [name] : [])),
  );
  return [...new Set([...names, DEFAULT_SCHEMA])];
}

/** The project's schema of that name, else the user's, else the built-in one. */
export async function loadSchema(project: Project, name: string): Promise<Schema> {
  const schema = project.schemas.get(name) ?? (await findSchema(project, name));
  if (!schema) {
    const message = `There is no schema named ${name}; there are: ${schemaNames(project).join(", ")}.`;
    fail("change_error", message, `Name one of those; \`${COMMAND} schemas\` describes them.`);
  }
  project.schemas.set(name, schema);
  return schema;
}

async function findSchema(project: Project, name: string): Promise<Schema | undefined> {
  if (!isOneSegment(name)) return undefined;
  for (const [source, folder] of folders(project)) {
    const directory = join(folder, name);
    const path = join(directory, "schema.yaml");
    const file = kindOf(path) && (await readYaml(path, project.cacheDirectory));
    if (!file) continue;
    const { parseSchema } = await import("./parse-schema.ts");
    const parsed = file.error ?? parseSchema(file.value);
    if (typeof parsed === "string") fail("change_error", `${path} is not a valid schema: ${parsed}.`, "Correct it.");
    return { ...parsed, name, source, directory };
  }
  return name === DEFAULT_SCHEMA ? SPEC_DRIVEN : undefined;
}

/** Each artifact after those that it requires, and otherwise as declared. Those in a cycle are left out. */
export function buildOrder(artifacts: Artifact[]): Artifact[] {
  const placed = new Map<string, Artifact>();
  for (;;) {
    const next = artifacts.find(({ id, requires }) => !placed.has(id) && requires.every((need) => placed.has(need)));
    if (!next) return [...placed.values()];
    placed.set(next.id, next);
  }
}

/** Whether an artifact is a change's deltas, which `skip_specs` stands in for. */
export function isSpecsArtifact(artifact: Artifact): boolean {
  return /^(\.\/)?specs\//.test(artifact.generates);
}
