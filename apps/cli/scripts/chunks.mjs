// Left alone, a bundler makes a tiny file for each set of importers, and a hook that starts Node pays for every file.
import { normalize, sep } from "node:path";

/**
 * A chunk group that gives each root one file, with the modules `within` its directory that its `entry` always loads.
 * A module that several roots load goes to the first.
 */
export function groupByImports(roots) {
  let chunkNames;
  return {
    name(id, graph) {
      chunkNames ??= nameChunks(roots, graph);
      return chunkNames.get(id);
    },
    includeDependenciesRecursively: false,
  };
}

function nameChunks(roots, graph) {
  const names = new Map();
  for (const { name, entry, within } of roots) {
    const pending = [entry];
    for (const id of pending) {
      if (names.has(id) || !normalize(id).startsWith(within + sep)) continue;
      names.set(id, name);
      pending.push(...graph.getModuleInfo(id).importedIds);
    }
  }
  return names;
}
