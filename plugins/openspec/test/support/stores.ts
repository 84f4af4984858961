import { REGISTRY, under } from "./sandbox.ts";

export const CONFIG = "openspec/config.yaml";
export const IDENTITY = ".openspec-store/store.yaml";

/** A registry and a healthy store for each id, with that id's files written over it. */
export function storeFiles(stores) {
  const entries = Object.keys(stores).map(
    (id) => `  ${id}:\n    backend:\n      type: git\n      local_path: <root>/${id}\n`,
  );
  const files = Object.entries(stores).map(([id, changes]) =>
    under(id, { [CONFIG]: "schema: spec-driven\n", [IDENTITY]: `version: 1\nid: ${id}\n`, ...changes }),
  );
  return Object.assign({ [REGISTRY]: `version: 1\nstores:\n${entries.join("")}` }, ...files);
}
