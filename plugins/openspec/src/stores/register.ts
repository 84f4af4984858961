import { basename } from "node:path";
import type { Environment } from "@cuecard/core";
import { writeFileAtomic } from "@cuecard/files";
import { COMMAND, fail } from "../messages.ts";
import { readKind } from "../project/disk.ts";
import { type Enrolment, recordStore, refusePointer } from "./enrol.ts";
import { checkStoreId, failMismatch, IDENTITY_FILE, identityPath, readIdentityOr, renderIdentity } from "./identity.ts";
import { isRegisteredAt, readRegistry } from "./registry.ts";
import { describeHealth, inspectRoot } from "./root-health.ts";

/** Registers an existing folder. One that has no identity yet is given one, once `approve` returns. */
export async function registerStore(
  env: Environment,
  root: string,
  wantedId: string | undefined,
  approve: (id: string) => Promise<void>,
): Promise<Enrolment> {
  const kind = readKind(root);
  if (!kind) fail("store_path_missing", `${root} does not exist.`, "Clone the store first.", "store.root");
  if (kind !== "directory") {
    fail("store_path_not_directory", `${root} is not a folder.`, "Name the store's folder.", "store.root");
  }
  await refusePointer(env, root);
  const health = inspectRoot(root);
  if (!health.healthy) {
    const fix = `Correct that, or start a new store with ${COMMAND} store setup.`;
    fail("store_register_root_unhealthy", `This cannot be a store: ${describeHealth(health)}`, fix, "openspec.root");
  }
  const identity = await readIdentityOr(root, "invalid_store_metadata");
  const id = checkStoreId(wantedId ?? identity?.id ?? basename(root));
  if (identity && identity.id !== id) failMismatch(root, identity.id, id, "store.id");
  if (!identity) {
    await approve(id);
    isRegisteredAt(await readRegistry(env), id, root);
    writeFileAtomic(identityPath(root), await renderIdentity({ id }));
  }
  const createdFiles = identity ? [] : [IDENTITY_FILE];
  return { id, root, ...(await recordStore(env, id, root)), initialized: false, committed: false, createdFiles };
}
