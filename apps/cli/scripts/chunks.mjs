// Left alone, a bundler makes a tiny file for each set of importers, and a hook that starts Node pays for every file.
// So each part of cuecard gets one file, with the modules that the part needs as soon as it is loaded.
import { existsSync, readdirSync } from "node:fs";
import { basename, join, normalize, sep } from "node:path";
import { rolldown } from "rolldown";

/** Modules that the plugins import lazily, and that most conversations still load again and again. */
const FREQUENT_IMPORTS = [
  ["protected-paths", "guard.ts"],
  ["recap", "recording/record-event.ts"],
  ["project-map", "inject/prompt-blocks.ts"],
  ["spec-pointer", "sections/find-section.ts"],
];

/** The built-in plugins, as parts. */
export function listPlugins(workspace) {
  return readdirSync(join(workspace, "plugins")).map((name) => describePlugin(workspace, name, "index.ts"));
}

/** A part holds the modules under `within` that its `entries` need. */
function describePlugin(workspace, name, file) {
  const within = join(workspace, "plugins", name);
  const chunk = file === "index.ts" ? `plugin-${name}` : basename(file, ".ts");
  return { name: chunk, entries: [join(within, "src", file)], within };
}

/** A module that several parts need goes to the first. */
function listParts(workspace) {
  const plugins = listPlugins(workspace);
  const hosts = join(workspace, "packages/hosts/src");
  const adapters = readdirSync(hosts).map((name) => join(hosts, name, "adapter.ts"));
  return [
    { name: "runtime", entries: [join(workspace, "apps/hooks/src/index.ts")], within: workspace },
    { name: "runtime", entries: plugins.flatMap(({ entries }) => entries), within: join(workspace, "packages") },
    { name: "runtime", entries: adapters.filter(existsSync), within: join(hosts, "shared") },
    ...plugins,
    ...FREQUENT_IMPORTS.map(([name, file]) => describePlugin(workspace, name, file)),
  ];
}

/** The modules that are left of some entries after tree shaking, without what they import lazily. */
async function listNeeded(entries, inputOptions) {
  const plugins = [{ name: "skip-lazy-imports", resolveDynamicImport: (id) => ({ id, external: true }) }];
  const { output } = await (await rolldown({ ...inputOptions, input: entries, plugins })).generate();
  return output.flatMap(({ moduleIds }) => moduleIds);
}

/** The chunk group that puts each part in its file. */
export async function groupModules(workspace, inputOptions) {
  const names = new Map();
  for (const { name, entries, within } of listParts(workspace)) {
    for (const id of await listNeeded(entries, inputOptions)) {
      if (!names.has(id) && normalize(id).startsWith(within + sep)) names.set(id, name);
    }
  }
  return { name: (id) => names.get(id), includeDependenciesRecursively: false };
}
