import { join } from "node:path";
import type { Diagnostic } from "@cuecard/core";
import { CONFIG_FILES } from "../project/config.ts";
import { readKind } from "../project/disk.ts";

/** Null means that it was not probed. */
type Presence = { present: boolean | null };

export interface RootHealth extends Presence {
  config: Presence & { path?: string };
  specs: Presence;
  changes: Presence;
  archive: Presence;
  healthy: boolean;
  status: Diagnostic[];
}

/** A healthy root has `openspec/` and a config. Git keeps no empty folder, so the others may be absent. */
export function inspectRoot(root: string): RootHealth {
  const unknown = { present: null };
  const health: RootHealth = {
    ...unknown,
    config: unknown,
    specs: unknown,
    changes: unknown,
    archive: unknown,
    healthy: false,
    status: [],
  };
  const report = (code: string, target: string, path: string, state: string, fix: string): RootHealth => {
    health.status.push({ severity: "error", code, message: `${join(root, path)} ${state}.`, target, fix });
    return health;
  };
  const reportFolder = (prefix: string, target: string, path: string): RootHealth =>
    readKind(join(root, path))
      ? report(`${prefix}_not_directory`, target, path, "is not a folder", "Move that file away.")
      : report(`${prefix}_missing`, target, path, "does not exist", "Restore the folder.");

  if (readKind(root) !== "directory") return reportFolder("openspec_store_root", "store.root", "");
  health.present = readKind(join(root, "openspec")) === "directory";
  if (!health.present) return reportFolder("openspec_root", "openspec.root", "openspec");

  const config = CONFIG_FILES.find((path) => readKind(join(root, path)) === "file");
  const notFile = CONFIG_FILES.find((path) => readKind(join(root, path)));
  health.config = config ? { present: true, path: config } : { present: false };
  const fix = "Make it a file with the line `schema: spec-driven`.";
  if (!config && notFile) report("openspec_config_not_file", "openspec.config", notFile, "is not a file", fix);
  if (!notFile) report("openspec_config_missing", "openspec.config", "openspec/config.yaml", "does not exist", fix);

  for (const [key, path] of [
    ["specs", "openspec/specs"],
    ["changes", "openspec/changes"],
    ["archive", "openspec/changes/archive"],
  ] as const) {
    const kind = readKind(join(root, path));
    health[key] = { present: kind === "directory" };
    if (kind && kind !== "directory") reportFolder(`openspec_${key}`, `openspec.${key}`, path);
  }
  return { ...health, healthy: health.status.length === 0 };
}

export function describeHealth({ status }: RootHealth): string {
  return status.map(({ message }) => message).join(" ");
}
