// Left alone, a bundler makes a tiny file for each set of importers, and a hook that starts Node pays for every file.
// So each part of cuecard gets one file, with the modules that the part needs as soon as it is loaded.
import { existsSync, readdirSync } from "node:fs";
import { join, normalize, sep } from "node:path";
import { rolldown } from "rolldown";

/** The built-in plugins, as parts. A part holds the modules under `within` that its `entries` need. */
export function listPlugins(workspace) {
  return readdirSync(join(workspace, "plugins")).map((name) => {
    const within = join(workspace, "plugins", name);
    return { name: `plugin-${name}`, entries: [join(within, "src/index.ts")], within };
  });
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
