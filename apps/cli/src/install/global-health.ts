import type { Diagnostic } from "@cuecard/core";
import { findWorktree } from "@cuecard/files";
import { lastSeen } from "@cuecard/runtime";
import { listGlobalSteps, readGlobalOptions, type UserHost } from "./global.ts";
import { type HostHealth, type Site, settingsProblems } from "./health.ts";
import { reachesCuecard } from "./probe-entry.ts";

/** Adds what the host's global entries do to the health of its entries in the project. */
export function addGlobalHealth(
  host: UserHost,
  site: Site,
  own: HostHealth,
): { health: HostHealth; status: Diagnostic[] } {
  const { root, env } = site;
  const { installer, user } = host;
  const options = readGlobalOptions(env);
  const status = [...settingsProblems(host, user.patches, root, options), ...listGlobalSteps(host)];

  const installed = { installer, entries: user.entries(), patches: user.patches, options };
  const hookEnv = { ...env, ...installer.probeEnvironment?.(root) };
  // Outside a repository the entry does nothing, so it cannot be tried there.
  const runs = findWorktree(root) && reachesCuecard(installed, root, hookEnv);
  if (runs === false) {
    const message = `${host.title}'s global entry does not reach cuecard: it has been changed, or cuecard has moved.`;
    status.push({
      severity: "error",
      code: "host_entry_broken",
      message,
      target: host.id,
      fix: "cuecard doctor --fix",
    });
  }
  const trusted = user.isTrusted?.();
  const global = { ...(runs !== undefined && { runs }), ...(trusted !== undefined && { trusted }) };
  const seen = lastSeen(site.stateDirectory, host.id)?.toISOString();
  const facts = own.installed ? {} : { installed: true, ...global, ...(seen && { lastSeen: seen }) };
  return { health: { ...own, ...facts, global }, status };
}
