import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Diagnostic, diagnosticOf, type Host } from "@cuecard/core";
import { STATE_DIRECTORY } from "@cuecard/engine/internal";
import { readTextFile } from "@cuecard/files";
import { lastSeen } from "@cuecard/hooks";
import { installerOf } from "./clone.ts";

export interface HostHealth {
  id: string;
  installed: boolean;
  /** Whether its entries, run as the host runs them, reach cuecard. */
  runs?: boolean;
  /** Left out where the host's trust cannot be read. */
  trusted?: boolean;
  /** When the host last fired a hook, in ISO 8601. */
  lastSeen?: string;
  /** What it cannot do, from the table of capabilities. */
  gaps: string[];
}

const PROBE_LIMIT_MS = 15_000;

/** The step that the user has still to take, unless the host's own records show it taken. */
export function trustDiagnostic(host: Host, root: string): Diagnostic | undefined {
  const { trustStep, isTrusted } = installerOf(host.id);
  const trusted = isTrusted?.(root, homedir());
  if (!trustStep || trusted) return undefined;
  const until = trusted === false ? "until you approve them" : "only in a folder that you trust";
  const message = `${host.title} ${trusted === false ? "will not run" : "runs"} cuecard's hooks ${until}.`;
  return {
    severity: trusted === false ? "warning" : "info",
    code: "host_untrusted",
    message,
    target: host.id,
    fix: trustStep,
  };
}

export function hostHealth(host: Host, root: string): { health: HostHealth; status: Diagnostic[] } {
  const installer = installerOf(host.id);
  const entries = installer.entries(root);
  const gaps = [
    !host.ask && "cannot ask: an ask becomes a refusal, which cuecard allow lifts",
    !host.stop && "cannot refuse a stop",
    !host.subdirectories && "runs the hooks only when started in the root",
    host.subagents === "indistinct" && "cannot tell its subagents apart",
  ].filter((gap) => gap !== false);
  const health: HostHealth = { id: host.id, installed: entries.length > 0, gaps };
  if (!health.installed) return { health, status: [] };

  const status = settingsProblems(host, root);
  const reinstall = { target: host.id, fix: `cuecard init --host ${host.id}` };
  health.runs = entries.every((entry) => reachesCuecard(entry, root));
  if (!health.runs) {
    const message = `${host.title}'s entry does not reach cuecard: this clone has no working launcher, and cuecard-hook is not on PATH.`;
    status.push({ severity: "error", code: "host_entry_broken", message, ...reinstall });
  }
  if (!installer.isComplete(root)) {
    const message = `Some of cuecard's hooks are missing from ${host.title}'s settings.`;
    status.push({ severity: "warning", code: "host_entry_missing", message, ...reinstall });
  }
  const trusted = installer.isTrusted?.(root, homedir());
  const seen = lastSeen(join(root, STATE_DIRECTORY), host.id);
  const trust = trusted === false || !seen ? trustDiagnostic(host, root) : undefined;
  return {
    health: { ...health, ...(trusted !== undefined && { trusted }), ...(seen && { lastSeen: seen.toISOString() }) },
    status: trust ? [...status, trust] : status,
  };
}

/** Hosts pass over a settings file that does not parse, without a word. */
function settingsProblems(host: Host, root: string): Diagnostic[] {
  return installerOf(host.id).patches.flatMap((patch) => {
    try {
      patch.remove(readTextFile(join(root, patch.file), 8 * 1024 * 1024) ?? "");
      return [];
    } catch (error) {
      return [{ ...diagnosticOf(error, "settings_invalid"), fix: "Mend the file." }];
    }
  });
}

/** A probe is answered before any state is touched, so it does not count as the host firing. */
function reachesCuecard(entry: string, root: string): boolean {
  const input = JSON.stringify({ cuecard_probe: true, cwd: root });
  const env = { ...process.env, CLAUDE_PROJECT_DIR: root, GEMINI_PROJECT_DIR: root };
  const { status, stdout } = spawnSync("sh", ["-c", entry], { cwd: root, env, input, timeout: PROBE_LIMIT_MS });
  return status === 0 && stdout.length > 0;
}
