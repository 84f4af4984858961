import type { Diagnostic } from "@cuecard/core";
import { findInMainCheckout } from "@cuecard/runtime";
import type { Invocation } from "../cli-command.ts";
import { listCloneHosts } from "./clone.ts";
import { Edits, type TouchedFile } from "./edits.ts";
import { installGlobally, isInstalledForUser, listUserHosts } from "./global.ts";
import { installedHosts, installedRuntimes, type KnownHost } from "./hosts.ts";
import { installInProject, isPrivateInstall } from "./project.ts";

/** Writes again the entries and launchers of the hosts that are installed: here, in the main checkout or globally. */
export async function mendInstall(invocation: Invocation, known: KnownHost[], root: string): Promise<TouchedFile[]> {
  const forUser = listUserHosts(known, invocation.env).filter(isInstalledForUser);
  const hosts = listCloneHosts(known, root);
  const edits = new Edits(root);
  if (hosts.length > 0) {
    const [runtime] = [root, findInMainCheckout(root) ?? root].flatMap((place) => installedRuntimes(known, place));
    await installInProject(invocation, edits, {
      root,
      known,
      hosts,
      runtime,
      isPrivate: isPrivateInstall(known, root),
    });
  }
  // A built file lies in a repository, so the global entries must not be pointed at it.
  const isBuiltFile = invocation.runtime.installation.bundled !== undefined;
  return [...edits.touched, ...(isBuiltFile ? [] : await installGlobally(invocation, { known, hosts: forUser }))];
}

/** The hosts that have hooks in the main checkout, and none at all in this worktree. */
export function findUnguardedHosts(known: KnownHost[], root: string, { env }: Invocation): Diagnostic[] {
  const covered = [...installedHosts(known, root), ...listUserHosts(known, env).filter(isInstalledForUser)];
  const missing = listCloneHosts(known, root).filter((host) => !covered.some(({ id }) => id === host.id));
  return missing.map(({ id, title }) => {
    const message = `${title} has cuecard's hooks in the main checkout, but not in this worktree.`;
    return { severity: "error", code: "host_entry_missing", message, target: id, fix: "cuecard doctor --fix" };
  });
}
