import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Environment } from "@cuecard/core";
import { asciiJson } from "@cuecard/core/internal";
import { findProgram } from "@cuecard/files";
import type { Installer, InstallOptions, Patch } from "@cuecard/hosts";
import { listKnownEntries, parseStubEntry, readIfPossible, runsInWindowsShells } from "@cuecard/hosts/install";

const PROBE_LIMIT_MS = 15_000;

/** The entries that a host has, and what `init` would have been told to write them. */
export interface InstalledEntries {
  installer: Installer;
  entries: string[];
  /** Those that wrote them. */
  patches: Patch[];
  options: InstallOptions;
}

/** Whether an entry reaches cuecard. A probe is answered before any state is touched, so it is not the host firing. */
export function reachesCuecard(installed: InstalledEntries, root: string, env: Environment): boolean {
  const { installer, entries, patches, options } = installed;
  // Anyone can end a command with cuecard's mark, so only the very entry that `init` writes is run.
  const entry = listKnownEntries(installer, options).find((known) => entries.includes(known));
  if (entry === undefined) return false;
  const ownForWindows = process.platform === "win32" ? installer.windowsEntryFor?.(options) : undefined;
  const isInFile = ({ file }: Patch): boolean => readIfPossible(resolve(root, file)).includes(asciiJson(ownForWindows));
  if (ownForWindows !== undefined && !patches.some(isInFile)) return false;
  const [program, ...args] = planRun(ownForWindows ?? entry, env);
  if (program === undefined) return false;
  const input = JSON.stringify({ cuecard_probe: true, cwd: root });
  const { status, stdout } = spawnSync(program, args, { cwd: root, env, input, timeout: PROBE_LIMIT_MS });
  // A launcher whose cuecard has crashed answers too, but does not name the file that it runs.
  return status === 0 && /cuecard"\s*:|^[/\\]|^\w:/.test(stdout.toString());
}

/** The program that runs an entry here, and its arguments. Windows would look for a bare name in the repository. */
function planRun(entry: string, env: Environment): string[] {
  const source = parseStubEntry(entry);
  if (source !== undefined) return [process.execPath, "-e", source];
  if (process.platform !== "win32") return ["sh", "-c", entry];
  if (!runsInWindowsShells(entry)) {
    const sh = findProgram("sh.exe", env);
    return sh ? [sh, "-c", entry] : [];
  }
  const system = join(process.env.SystemRoot ?? "C:\\Windows", "System32");
  const powerShell = [findProgram("pwsh.exe", env), join(system, "WindowsPowerShell/v1.0/powershell.exe")].find(
    answers,
  );
  if (powerShell) return [powerShell, ...POWERSHELL_OPTIONS, entry];
  return [join(system, "cmd.exe"), "/d", "/s", "/c", entry];
}

const POWERSHELL_OPTIONS = ["-NoProfile", "-NonInteractive", "-Command"];

/** A policy may forbid PowerShell, and Wine's does nothing. */
function answers(powerShell: string | undefined): boolean {
  if (powerShell === undefined || !existsSync(powerShell)) return false;
  const { stdout } = spawnSync(powerShell, [...POWERSHELL_OPTIONS, "6 * 7"], { timeout: PROBE_LIMIT_MS });
  return String(stdout).trim() === "42";
}
