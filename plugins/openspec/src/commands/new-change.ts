import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectSchemaName } from "../artifacts/graph.ts";
import { DEFAULT_SCHEMA, loadSchema } from "../artifacts/load-schema.ts";
import { isSpecsArtifact } from "../artifacts/schema.ts";
import { type Answer, type Call, noteConfigProblems, openRoot } from "../cli/call.ts";
import { COMMAND, fail } from "../messages.ts";
import { configPath } from "../project/config.ts";
import { readKind } from "../project/disk.ts";
import { KEBAB_CASE, METADATA_FILE, today } from "../project/items.ts";
import { renderYaml } from "../project/yaml.ts";

const NAME_LIMIT = 200;

export async function newChange(call: Call): Promise<Answer> {
  const id = call.operand ?? "";
  if (!KEBAB_CASE.test(id) || id.length > NAME_LIMIT) {
    const fix = `Use up to ${NAME_LIMIT} lower-case letters, digits and single hyphens, as in add-refunds.`;
    fail("change_error", id ? `"${id}" cannot be the name of a change.` : "Name the change.", fix);
  }
  for (const flag of ["initiative", "areas"].filter(call.has)) {
    fail(`${flag}_option_removed`, `OpenSpec no longer has --${flag}.`, "Leave it out.", "change.options");
  }
  const { root, project } = await openRoot(call);
  await noteConfigProblems(call, project);
  const schema = await loadSchema(project, call.value("schema") ?? (await projectSchemaName(project)));
  const path = join(project.changesDirectory, id);
  if (id === "archive" || readKind(path)) fail("change_error", `${path} is taken.`, "Choose another name.");

  const metadataPath = join(path, METADATA_FILE);
  const metadata = await renderYaml({
    schema: schema.name,
    created: today(),
    // A schema that has no deltas would otherwise never validate.
    skip_specs: schema.artifacts.some(isSpecsArtifact) ? undefined : true,
    goal: call.value("goal") || undefined,
  });
  for (const folder of [project.specsDirectory, project.archiveDirectory]) mkdirSync(folder, { recursive: true });
  if (!configPath(root.path)) writeFileSync(join(root.path, "openspec", "config.yaml"), `schema: ${DEFAULT_SCHEMA}\n`);
  mkdirSync(path);
  writeFileSync(metadataPath, metadata);
  const description = call.value("description");
  if (description) writeFileSync(join(path, "README.md"), `# ${id}\n\n${description}\n`);
  const store = root.store_id ? ` --store ${root.store_id}` : "";
  return {
    document: { change: { id, path, metadataPath, schema: schema.name }, root },
    lines: () => [`Created ${path} with the schema ${schema.name}.`, `Next: ${COMMAND} status --change ${id}${store}`],
  };
}
