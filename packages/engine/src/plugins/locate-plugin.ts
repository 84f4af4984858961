import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isRecord } from "@cuecard/core";
import { findWorktree } from "@cuecard/files";
import { moduleResolve } from "import-meta-resolve";
import type { PluginOrigin } from "../config/compiled-config.ts";
import { BUILT_IN_PLUGINS } from "../plugins/built-in-names.ts";
import { STATE_DIRECTORY } from "../state/directories.ts";
import type { PluginSources } from "./load-plugin.ts";

/** Where plugins are installed in a project that has no package.json, relative to the root. */
export const PACKAGES_DIRECTORY: string = `${STATE_DIRECTORY}/packages`;

export const isFileSpecifier = (specifier: string): boolean => /^\.\.?[\\/]/.test(specifier) || isAbsolute(specifier);

/** Where a plugin named in config is. A package that is not installed gives undefined; a file need not exist. */
export function locatePlugin(specifier: string, root: string, sources: PluginSources): PluginOrigin | undefined {
  if (Object.hasOwn(sources.given, specifier)) return { specifier, kind: "given" };
  const bundled = sources.bundled?.[specifier];
  if (bundled?.kind) return { specifier, ...bundled };
  const name = BUILT_IN_PLUGINS.includes(specifier) ? `@cuecard/plugin-${specifier}` : specifier;
  const origin = locateModule(name, root);
  return origin && { ...origin, specifier };
}

/** Where a package or a file is, by the rules for plugins. */
export function locateModule(specifier: string, root: string): PluginOrigin | undefined {
  if (isFileSpecifier(specifier)) {
    const path = resolve(root, specifier);
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return { specifier, kind: "file", path };
    return inPackage(specifier, findEntry(path));
  }
  for (const base of listBases(root)) {
    const path = resolvePackage(specifier, base);
    if (path) return inPackage(specifier, path);
  }
  return undefined;
}

/** The fix for a plugin that cannot be located. */
export function howToInstall(specifier: string, sources: PluginSources): string {
  if (sources.bundled) return "This file from cuecard build does not hold it: build the file again.";
  if (BUILT_IN_PLUGINS.includes(specifier)) return `Install @cuecard/plugin-${specifier}.`;
  // The config does not say where a package came from, and the registry's package of that name may be a stranger's.
  return "Install the project's dependencies. If it is not among them, give cuecard add its source: its tarball, directory or git URL, or its name if its author has published it.";
}

/** A new linked worktree has nothing installed yet, so the main checkout's packages serve it. */
function listBases(root: string): string[] {
  const worktree = findWorktree(root);
  const roots = worktree ? [root, join(dirname(worktree.commonDirectory), relative(worktree.root, root))] : [root];
  return [...new Set(roots)].flatMap((each) => [each, join(each, PACKAGES_DIRECTORY)]);
}

function resolvePackage(name: string, base: string): string | undefined {
  for (const condition of ["import", "require"]) {
    try {
      return fileURLToPath(moduleResolve(name, pathToFileURL(`${base}/`), new Set(["node", condition])));
    } catch {
      // Not installed here, or not under this condition.
    }
  }
  return undefined;
}

/** The entry of a package that is named by its directory. */
function findEntry(directory: string): string {
  const { name, main, exports } = readManifest(directory);
  const exported = exports && typeof name === "string" ? resolvePackage(name, directory) : undefined;
  // An export that has not been built yet does not resolve, and is the file to name as missing.
  const declared = [exports, main].find((each): each is string => typeof each === "string");
  return exported ?? join(directory, declared ?? "index.js");
}

function inPackage(specifier: string, path: string): PluginOrigin {
  for (let directory = dirname(path); directory !== dirname(directory); directory = dirname(directory)) {
    const { name, version } = readManifest(directory);
    if (name) return { specifier, kind: "package", path, directory, ...(version ? { version: String(version) } : {}) };
    if (existsSync(join(directory, ".git"))) break;
  }
  return { specifier, kind: "package", path };
}

function readManifest(directory: string): Record<string, unknown> {
  try {
    const manifest: unknown = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
    return isRecord(manifest) ? manifest : {};
  } catch {
    return {};
  }
}
