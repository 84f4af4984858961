// Finds the circles among a package's own imports. Imports of types alone do not count, since they are erased.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const RELATIVE_IMPORT =
  /^(?:import|export) (?!type\b)[^;"'`=]*?\bfrom "(\.[^"$]+)";|\bimport\("(\.[^"$]+)"\)(?!\.\w+\b(?!\())/gm;

function listImports(file) {
  const found = [...readFileSync(file, "utf8").matchAll(RELATIVE_IMPORT)];
  return found.map(([, fixed, lazy]) => join(dirname(file), fixed ?? lazy));
}

/** The files that import themselves, directly or through others. */
export function findFilesInCircles(files) {
  const imports = new Map(files.map((file) => [file, listImports(file)]));
  return files.filter((file) => {
    const reached = new Set(imports.get(file));
    for (const each of reached) for (const next of imports.get(each) ?? []) reached.add(next);
    return reached.has(file);
  });
}
