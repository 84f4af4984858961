import { dirname, join } from "node:path";
import type { Environment } from "@cuecard/core";
import type { Schema } from "../artifacts/schema.ts";
import { type Config, configPath, readConfig } from "./config.ts";
import { readKind } from "./disk.ts";

/** A directory with an `openspec/` folder. It remembers what it has read, so make one for each command or event. */
export interface Project {
  root: string;
  changesDirectory: string;
  archiveDirectory: string;
  specsDirectory: string;
  /** These two files exist only while an archive is under way, or after one was killed. */
  journalPath: string;
  lockPath: string;
  env: Environment;
  cacheDirectory: string | undefined;
  schemas: Map<string, Schema>;
  config(): Promise<Config>;
}

export function openProject(root: string, env: Environment, cacheDirectory?: string): Project {
  let config: Promise<Config> | undefined;
  return {
    root,
    changesDirectory: join(root, "openspec", "changes"),
    archiveDirectory: join(root, "openspec", "changes", "archive"),
    specsDirectory: join(root, "openspec", "specs"),
    journalPath: join(root, "openspec", ".archive-journal.json"),
    lockPath: join(root, "openspec", ".archive.lock"),
    env,
    cacheDirectory,
    schemas: new Map(),
    config: () => {
      config ??= readConfig(root, cacheDirectory);
      return config;
    },
  };
}

/** Whether it has specs or changes of its own. A folder with only a config may point to a store instead. */
export function holdsPlanning(root: string): boolean {
  return ["changes", "specs"].some((name) => readKind(join(root, "openspec", name)) === "directory");
}

/** The nearest directory, from `start` up to `top`, whose `openspec/` has planning or a config. */
export function findNearestRoot(start: string, top?: string): string | undefined {
  for (let root = start; ; root = dirname(root)) {
    if (readKind(join(root, "openspec")) === "directory" && (holdsPlanning(root) || configPath(root))) return root;
    if (root === top || dirname(root) === root) return undefined;
  }
}

export function specPath(project: Project, id: string): string {
  return join(project.specsDirectory, id, "spec.md");
}
