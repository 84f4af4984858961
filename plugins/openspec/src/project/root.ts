import type { Environment } from "@cuecard/core";
import { diagnosticOf, isRecord } from "@cuecard/core";
import { realPath } from "@cuecard/files";
import { COMMAND, fail } from "../messages.ts";
import { readText } from "./disk.ts";
import { findNearestRoot, holdsPlanning, openProject, type Project } from "./project.ts";
import { globalConfigPath } from "./user-directories.ts";

/** Where a command works, and how that was decided. */
export interface Root {
  path: string;
  source: "store" | "nearest" | "declared" | "global_default" | "implicit";
  store_id?: string;
}

export interface RootRequest {
  cwd: string;
  env: Environment;
  store?: string | undefined;
  /** Whether `cwd` itself may serve when nothing else is found. */
  allowImplicit: boolean;
}

/** In order: the store asked for, the nearest `openspec/` or the store that it names, the default store, `cwd`. */
export async function resolveRoot({ cwd, env, store, allowImplicit }: RootRequest): Promise<Root> {
  if (store !== undefined) return storeRoot(env, store, "store");
  const start = realPath(cwd);
  const nearest = findNearestRoot(start);
  if (nearest) return followPointer(openProject(nearest, env));
  const defaultStore = readDefaultStore(globalConfigPath(env));
  if (defaultStore) return storeRoot(env, defaultStore, "global_default", globalConfigPath(env));
  const { readRegistry } = await import("../stores/registry.ts");
  const ids = [...(await readRegistry(env)).keys()];
  const message = `There is no openspec/ folder in ${start} or above it.`;
  if (ids.length > 0) {
    const fix = `Pass --store with one of: ${ids.join(", ")}. To plan here instead, create openspec/changes/.`;
    fail("no_root_with_registered_stores", message, fix, "openspec.root");
  }
  if (!allowImplicit) fail("no_openspec_root", message, `Start one with: ${COMMAND} new change NAME`, "openspec.root");
  return { path: start, source: "implicit" };
}

/** The project itself, or the store that its config names when it has no planning of its own. */
export async function followPointer(project: Project): Promise<Root> {
  const pointer = holdsPlanning(project.root) ? undefined : await readPointer(project);
  if (pointer === undefined) return { path: project.root, source: "nearest" };
  return storeRoot(project.env, pointer, "declared", (await project.config()).path);
}

export async function readPointer(project: Project): Promise<string | undefined> {
  const { path, store, storeProblem } = await project.config();
  if (!storeProblem) return store;
  const fix = "Correct the file, so that it has one line such as `store: team-plans`, or none.";
  return fail("invalid_store_pointer", `${path} cannot name a store: ${storeProblem}.`, fix, "store.pointer");
}

async function storeRoot(env: Environment, id: string, source: Root["source"], namedIn?: string): Promise<Root> {
  const { openStore } = await import("../stores/open-store.ts");
  try {
    return { path: await openStore(env, id), source, store_id: id };
  } catch (error) {
    if (!namedIn) throw error;
    const { code, message, fix = `Correct ${namedIn}.`, target } = diagnosticOf(error, "store_error");
    return fail(code, `${namedIn} names the store ${id}. ${message}`, fix, target);
  }
}

function readDefaultStore(path: string): string | undefined {
  try {
    const config: unknown = JSON.parse(readText(path) ?? "{}");
    return isRecord(config) && typeof config.defaultStore === "string" ? config.defaultStore : undefined;
  } catch {
    // As in OpenSpec, a damaged global config means the defaults.
    return undefined;
  }
}
