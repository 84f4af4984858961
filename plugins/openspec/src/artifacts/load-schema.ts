import { join } from "node:path";
import { COMMAND, fail } from "../messages.ts";
import { readEntries, readKind } from "../project/disk.ts";
import { isOneSegment } from "../project/items.ts";
import type { Project } from "../project/project.ts";
import { dataDirectory } from "../project/user-directories.ts";
import { readYaml } from "../project/yaml.ts";
import { parseSchema } from "./parse-schema.ts";
import type { Schema } from "./schema.ts";
import { SPEC_DRIVEN } from "./spec-driven.ts";

export const DEFAULT_SCHEMA: string = SPEC_DRIVEN.name;

export function listSchemaFolders(project: Project): [Schema["source"], string][] {
  return [
    ["project", join(project.root, "openspec", "schemas")],
    ["user", join(dataDirectory(project.env), "schemas")],
  ];
}

export function schemaNames(project: Project): string[] {
  const names = listSchemaFolders(project).flatMap(([, folder]) =>
    readEntries(folder).flatMap(({ name }) => (readKind(join(folder, name, "schema.yaml")) ? [name] : [])),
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
  for (const [source, folder] of listSchemaFolders(project)) {
    const directory = join(folder, name);
    const path = join(directory, "schema.yaml");
    const file = readKind(path) && (await readYaml(path, project.cacheDirectory));
    if (!file) continue;
    const parsed = file.error ?? parseSchema(file.value);
    if (typeof parsed === "string") fail("change_error", `${path} is not a valid schema: ${parsed}.`, "Correct it.");
    return { ...parsed, name, source, directory };
  }
  return name === DEFAULT_SCHEMA ? SPEC_DRIVEN : undefined;
}
