import { diagnosticOf } from "@cuecard/core";
import { realPath } from "@cuecard/files";
import { DEFAULT_SCHEMA, loadSchema, schemaNames } from "../artifacts/load-schema.ts";
import type { Schema } from "../artifacts/schema.ts";
import { templatePath } from "../artifacts/templates.ts";
import { type Answer, byName, type Call, openRoot, table } from "../cli/call.ts";
import { findNearestRoot, openProject } from "../project/project.ts";

export async function schemas(call: Call): Promise<Answer> {
  const { project } = await openRoot(call);
  const usable: Schema[] = [];
  for (const name of schemaNames(project).sort(byName)) {
    try {
      usable.push(await loadSchema(project, name));
    } catch (error) {
      call.notes.push({ ...diagnosticOf(error, "schemas_error"), severity: "warning" });
    }
  }
  const document = usable.map(({ name, description, artifacts, source }) => ({
    name,
    description,
    artifacts: artifacts.map(({ id }) => id),
    source,
  }));
  const rows = document.map(({ name, source, artifacts, description }) => [
    name,
    source,
    artifacts.join(", "),
    description.trim(),
  ]);
  return { document, lines: () => table(rows) };
}

export async function templates(call: Call): Promise<Answer> {
  const cwd = realPath(call.cwd);
  const schema = await loadSchema(
    openProject(findNearestRoot(cwd) ?? cwd, call.env),
    call.value("schema") ?? DEFAULT_SCHEMA,
  );
  const rows = schema.artifacts.map((artifact) => [artifact.id, templatePath(call.env, schema, artifact)]);
  return {
    document: Object.fromEntries(rows.map(([id, path]) => [id, { path, source: schema.source }])),
    lines: () => table(rows),
  };
}
