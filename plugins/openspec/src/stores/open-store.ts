import type { Environment } from "@cuecard/core";
import { COMMAND, fail } from "../messages.ts";
import { checkStoreId, identityPath, readIdentity } from "./identity.ts";
import { readRegistry, resolveCheckout } from "./registry.ts";
import { describeHealth, inspectRoot } from "./root-health.ts";

/** The folder of a registered store that is fit for use. */
export async function openStore(env: Environment, id: string): Promise<string> {
  checkStoreId(id);
  const registry = await readRegistry(env);
  const backend = registry.get(id);
  if (!backend) {
    const known = [...registry.keys()].join(", ");
    const register = `${COMMAND} store register PATH`;
    const message = `No store is registered as ${id}.`;
    if (!known) fail("no_registered_stores", message, `Register its checkout: ${register}`, "store.id");
    fail("unknown_store", message, `Use one of ${known}, or run: ${register}`, "store.id");
  }
  await checkStore(id, resolveCheckout(backend));
  return resolveCheckout(backend);
}

/** Throws unless `root` is the store `id`, and healthy. */
export async function checkStore(id: string, root: string): Promise<void> {
  const fix = `Run: ${COMMAND} store doctor ${id}`;
  const identity = await readIdentity(root);
  if (identity?.id !== id) {
    const state = identity ? `names the store ${identity.id}` : "does not exist";
    fail("store_identity_mismatch", `${identityPath(root)} ${state}, so that is not ${id}.`, fix, "store.metadata");
  }
  const health = inspectRoot(root);
  if (!health.healthy)
    fail("unhealthy_store_root", `The store ${id} is damaged: ${describeHealth(health)}`, fix, "openspec.root");
}
