import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { diagnosticOf, isRecord, type MaybePromise } from "@cuecard/core";
import { realPath, withLock, writeFileAtomic } from "@cuecard/files";
import { COMMAND, fail } from "../messages.ts";
import { readKind } from "../project/disk.ts";
import { KEBAB_CASE } from "../project/items.ts";
import { dataDirectory } from "../project/user-directories.ts";
import { isText, readYaml, renderYaml } from "../project/yaml.ts";

/** Where this machine keeps a store's checkout. */
export interface Backend {
  type: "git";
  local_path: string;
  remote?: string | undefined;
  branch?: string | undefined;
}

/** By store id, in order. */
export type Registry = Map<string, Backend>;

export function registryPath(env: Environment): string {
  return join(dataDirectory(env), "stores", "registry.yaml");
}

export async function readRegistry(env: Environment): Promise<Registry> {
  const path = registryPath(env);
  const file = readKind(path) === "file" && (await readYaml(path));
  if (!file) return new Map();
  // Unknown keys are refused, not skipped, because the next write would drop them. OpenSpec itself discards `repos`.
  const { version, stores, repos: _obsolete, ...unknown } = isRecord(file.value) ? file.value : {};
  if (version !== 1 || !isRecord(stores) || Object.keys(unknown).length > 0) {
    refuse(path, file.error ?? "it must have `version: 1`, `stores` and nothing else");
  }
  return sorted(Object.entries(stores).map(([id, entry]) => [id, parseEntry(path, id, entry)]));
}

/** Reads, changes and writes the registry under the lock that OpenSpec takes too. */
export async function updateRegistry<T>(env: Environment, change: (registry: Registry) => MaybePromise<T>): Promise<T> {
  const lock = `${registryPath(env)}.lock`;
  const update = async (): Promise<T> => {
    const registry = await readRegistry(env);
    const result = await change(registry);
    const stores = Object.fromEntries([...sorted([...registry])].map(([id, backend]) => [id, { backend }]));
    writeFileAtomic(realPath(registryPath(env)), await renderYaml({ version: 1, stores }), {
      durable: true,
      mode: 0o600,
    });
    return result;
  };
  try {
    return await withLock(lock, update, { waitMs: 5000, staleMs: 30_000 });
  } catch (error) {
    if (diagnosticOf(error, "").code !== "state_busy") throw error;
    const fix = `Try again. If no store command is running, delete ${lock}.`;
    return fail("store_registry_busy", "Another process is changing the store registry.", fix, "store.registry");
  }
}

export function resolveCheckout(backend: Backend): string {
  return realPath(backend.local_path);
}

export function registeredRoot(registry: Registry, id: string): string {
  const backend = registry.get(id);
  if (backend) return resolveCheckout(backend);
  return fail("store_not_found", `No store is registered as ${id}.`, `See ${COMMAND} store list.`, "store.id");
}

/** Whether `id` is registered at `root`. Throws if either is registered with something else. */
export function isRegisteredAt(registry: Registry, id: string, root: string): boolean {
  for (const [other, backend] of registry) {
    const [isSameId, isSameRoot] = [other === id, resolveCheckout(backend) === root];
    if (isSameId === isSameRoot) continue;
    const message = `The store ${other} is already registered at ${backend.local_path}.`;
    const fix = `A store has one checkout on a machine. To replace it, first run: ${COMMAND} store unregister ${other}`;
    if (isSameId) fail("store_id_conflict", message, fix, "store.id");
    fail("store_path_conflict", message, fix, "store.root");
  }
  return registry.has(id);
}

function sorted(entries: [string, Backend][]): Registry {
  return new Map(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function parseEntry(path: string, id: string, entry: unknown): Backend {
  if (!KEBAB_CASE.test(id)) refuse(path, `"${id}" cannot be a store's id`);
  const { backend, ...others } = isRecord(entry) ? entry : {};
  const { type, local_path, remote, branch, ...unknown } = isRecord(backend) ? backend : {};
  const isOptionalText = (value: unknown): value is string | undefined => value === undefined || isText(value);
  const isComplete = type === "git" && isText(local_path) && isOptionalText(remote) && isOptionalText(branch);
  if (!isComplete || Object.keys({ ...others, ...unknown }).length > 0) {
    refuse(path, `${id} must have a backend with \`type: git\` and a local_path`);
  }
  return { type, local_path, remote, branch };
}

function refuse(path: string, cause: string): never {
  const fix = "Correct it, or delete it and register each store again.";
  return fail("invalid_store_registry", `${path} cannot be used: ${cause}.`, fix, "store.registry");
}
