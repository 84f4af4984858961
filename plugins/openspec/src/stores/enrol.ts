import { resolve } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory, realPath } from "@cuecard/files";
import { fail } from "../messages.ts";
import { holdsPlanning, openProject } from "../project/project.ts";
import { readPointer } from "../project/root.ts";
import { originUrl } from "./git.ts";
import { isRegisteredAt, updateRegistry } from "./registry.ts";

/** What setting up or registering a store did. */
export interface Enrolment {
  id: string;
  root: string;
  /** Whether the registry's entry is new or different. */
  registered: boolean;
  wasRegistered: boolean;
  initialized: boolean;
  committed: boolean;
  createdFiles: string[];
}

/** A path as typed, which may start with `~` where no shell expanded it. */
export function resolveStorePath(env: Environment, cwd: string, path: string): string {
  return realPath(
    resolve(
      cwd,
      path.replace(/^~(?=$|[/\\])/, () => homeDirectory(env)),
    ),
  );
}

/** A project whose planning is in some store cannot be one itself. */
export async function refusePointer(env: Environment, root: string): Promise<void> {
  const pointer = holdsPlanning(root) ? undefined : await readPointer(openProject(root, env));
  if (pointer === undefined) return;
  const message = `${root} keeps its planning in the store ${pointer}, so it cannot be a store itself.`;
  fail(
    "store_root_pointer_declared",
    message,
    "Use that store's checkout, or remove the `store:` line.",
    "store.pointer",
  );
}

export function recordStore(
  env: Environment,
  id: string,
  root: string,
): Promise<Pick<Enrolment, "registered" | "wasRegistered">> {
  const remote = originUrl(env, root);
  return updateRegistry(env, (registry) => {
    const wasRegistered = isRegisteredAt(registry, id, root);
    const old = registry.get(id);
    registry.set(id, { type: "git", local_path: root, remote, branch: old?.branch });
    return { wasRegistered, registered: !wasRegistered || old?.remote !== remote };
  });
}
