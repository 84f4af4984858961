import { lstatSync, rmSync } from "node:fs";
import type { Environment } from "@cuecard/core";
import { homeDirectory, isWithin, realPath } from "@cuecard/files";
import { COMMAND, fail } from "../messages.ts";
import { readKind } from "../project/disk.ts";
import { failMismatch, identityPath, readIdentity } from "./identity.ts";
import { type Registry, registeredRoot, registryPath, resolveCheckout, updateRegistry } from "./registry.ts";

/** Forgets a store, provided that it is still registered at `root`, and deletes its folder if asked. */
export async function removeStore(
  env: Environment,
  id: string,
  root: string,
  deleteFiles: boolean,
): Promise<{ deleted: boolean }> {
  const deleted = await updateRegistry(env, async (registry) => {
    if (registeredRoot(registry, id) !== root) {
      const message = `The store ${id} was registered elsewhere in the meantime.`;
      fail("store_registry_changed", message, "Look at it and try again.", "store.registry");
    }
    const willDelete = deleteFiles && readKind(root) !== undefined;
    if (willDelete) await proveIsStore(env, registry, id, root);
    registry.delete(id);
    return willDelete;
  });
  if (deleted) rmSync(root, { recursive: true, force: true });
  return { deleted };
}

async function proveIsStore(env: Environment, registry: Registry, id: string, root: string): Promise<void> {
  const fix = `To forget it and delete nothing, run: ${COMMAND} store unregister ${id}`;
  // Not following links: a link put in the store's place leads to a folder that was never registered.
  if (!lstatSync(registry.get(id)?.local_path ?? root).isDirectory()) {
    fail(
      "store_remove_path_not_directory",
      `The place of ${id} holds a file or a link, not a folder.`,
      fix,
      "store.root",
    );
  }
  const identity = await readIdentity(root);
  if (!identity) {
    const message = `${identityPath(root)} does not exist, so nothing shows that this folder is ${id}.`;
    fail("store_remove_metadata_missing", message, fix, "store.metadata");
  }
  if (identity.id !== id) failMismatch(root, identity.id, id);
  const inner = [...registry].find(([other, backend]) => other !== id && isWithin(root, resolveCheckout(backend)));
  if (inner)
    fail("store_remove_contains_registered_store", `${root} also holds the store ${inner[0]}.`, fix, "store.root");
  const precious = [homeDirectory(env), registryPath(env)].find((path) => isWithin(root, realPath(path)));
  if (precious) fail("store_remove_unsafe_path", `Deleting ${root} would delete ${precious}.`, fix, "store.root");
}
