import { join } from "node:path";
import { diagnosticOf, isRecord } from "@cuecard/core";
import { fail } from "../messages.ts";
import { KEBAB_CASE } from "../project/items.ts";
import { isText, readYaml, renderYaml } from "../project/yaml.ts";

/** What a store says about itself, in a file that is committed with it. */
export interface Identity {
  id: string;
  /** Where to clone it from. */
  remote?: string | undefined;
}

export const IDENTITY_FILE = ".openspec-store/store.yaml";

export function identityPath(root: string): string {
  return join(root, IDENTITY_FILE);
}

export function checkStoreId(id: string): string {
  if (KEBAB_CASE.test(id)) return id;
  const fix = "Use lower-case letters and digits, with single hyphens between words.";
  return fail("invalid_store_id", `"${id}" cannot be a store's id.`, fix, "store.id");
}

/** Undefined if the folder has no identity file. Throws if it has a damaged one. */
export async function readIdentity(root: string): Promise<Identity | undefined> {
  const file = await readYaml(identityPath(root));
  if (!file) return undefined;
  const { version, id, remote, ...unknown } = isRecord(file.value) ? file.value : {};
  if (version === 1 && isText(id) && (remote === undefined || isText(remote)) && Object.keys(unknown).length === 0) {
    return { id: checkStoreId(id), remote };
  }
  const message = `${identityPath(root)} is not a store's identity${file.error ? `: ${file.error}` : ""}.`;
  const fix = "Give it `version: 1`, an `id`, optionally a `remote`, and nothing else.";
  return fail("invalid_store_metadata", message, fix, "store.metadata");
}

/** Like `readIdentity`, but a file that cannot be read at all fails with `code`. */
export function readIdentityOr(root: string, code: string): Promise<Identity | undefined> {
  return readIdentity(root).catch((error: unknown) => {
    const found = diagnosticOf(error, "file_unreadable");
    if (!found.code.startsWith("file_")) throw error;
    return fail(code, found.message, "Make it a short, readable text file.", "store.metadata");
  });
}

export function renderIdentity({ id, remote }: Identity): Promise<string> {
  return renderYaml({ version: 1, id, remote });
}

export function failMismatch(root: string, found: string, wanted: string, target = "store.metadata"): never {
  const message = `${identityPath(root)} says that this is the store ${found}, not ${wanted}.`;
  return fail("store_metadata_id_mismatch", message, `Use the id ${found}, or correct that file.`, target);
}
