import { basename, join } from "node:path";
import { isRecord } from "@cuecard/core";
import { writeFileAtomic } from "@cuecard/files";
import { type PluginEntry, type Project, prepareStateDirectory, STATE_DIRECTORY, withPlugin } from "@cuecard/runtime";
import { configSchema, jsonSchemaOf } from "@cuecard/runtime/config-files";

export const SCHEMA_FILE: string = `${STATE_DIRECTORY}/schema.json`;

/** The JSON Schema of a plugin's options, where its schema library can give one. */
async function optionsSchema(
  origin: Pick<PluginEntry, "specifier" | "kind" | "path" | "imports" | "failure">,
  sources: Project["sources"],
): Promise<Record<string, unknown> | undefined> {
  // One that ran out of time would do so again.
  if (origin.failure?.code === "plugin_load_failed") return undefined;
  try {
    const schema = await withPlugin(origin, sources, (plugin) => plugin.makeJsonSchema());
    const { $schema: _, ...options } = schema ?? {};
    return Object.keys(options).length > 0 ? options : undefined;
  } catch {
    return undefined; // A plugin that cannot be loaded is reported by the engine.
  }
}

/** The JSON Schema of cuecard.yaml, with the options of the built-in plugins and of those that the project lists. */
async function projectSchema(project: Project): Promise<object> {
  const builtIns = Object.keys(project.sources.given).map((specifier) => ({ specifier, kind: "given" as const }));
  const listed = (await project.loadConfig({ dryRun: true })).plugins.filter(({ kind }) => kind !== "given");
  const properties: Record<string, object> = {};
  for (const origin of [...builtIns, ...listed]) {
    const options = (await optionsSchema(origin, project.sources)) ?? { type: "object" };
    properties[origin.specifier] = { anyOf: [{ type: ["null", "boolean"] }, options] };
  }
  const schema = jsonSchemaOf(configSchema) ?? {};
  const top = isRecord(schema.properties) ? schema.properties : {};
  const { description } = isRecord(top.plugins) ? top.plugins : {};
  const plugins = {
    description,
    type: ["object", "null"],
    properties,
    additionalProperties: { type: ["object", "null", "boolean"] },
  };
  return { ...schema, title: "cuecard.yaml", properties: { ...top, plugins } };
}

/** Writes the schema where the config's first line tells editors to find it. */
export async function writeProjectSchema(project: Project): Promise<void> {
  const schema = await projectSchema(project);
  const { stateDirectory = join(project.root, STATE_DIRECTORY) } = project;
  prepareStateDirectory(stateDirectory);
  writeFileAtomic(join(stateDirectory, basename(SCHEMA_FILE)), `${JSON.stringify(schema, null, 2)}\n`);
}
