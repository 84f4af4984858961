import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Diagnostic, type Environment, isRecord } from "@cuecard/core";
import { homeDirectory, isWithin, realPath, relativePath, stampOf } from "@cuecard/files";
import { BUILT_IN_PLUGINS } from "../plugins/built-in-names.ts";
import { isFileSpecifier, locateModule, PACKAGES_DIRECTORY } from "../plugins/locate-plugin.ts";
import { findInMainCheckout } from "../state/directories.ts";
import { CONFIG_FILE } from "./file-names.ts";
import type { ConfigFile } from "./find-config.ts";
import { configDiagnostic } from "./issues.ts";
import { type ParsedFile, parseConfigFile } from "./parse-config-file.ts";

/** A config file, read. The paths in its value hold from the project's root. */
export interface Layer extends ConfigFile, ParsedFile {}

export interface ReadLayers {
  layers: Layer[];
  /** The stamp of each file that was read or looked for, from before it was read. */
  stamps: Record<string, string>;
  /** What is wrong with `extends`. */
  problems: Diagnostic[];
}

const MOST_LAYERS = 50;

/** Reads the files, each after those that it `extends`. */
export function readLayers(root: string, files: ConfigFile[], env: Environment): ReadLayers {
  const result: ReadLayers = { layers: [], stamps: {}, problems: [] };
  const visit = (file: ConfigFile, chain: string[]): void => {
    result.stamps[file.path] = stampOf(file.path);
    const label = isWithin(root, file.path) ? relativePath(root, file.path) : file.path;
    const parsed = parseConfigFile(file.path, label);
    const { extends: parents, ...own } = isRecord(parsed.value) ? parsed.value : {};
    const refuse = (problem: string, fix: string): unknown =>
      result.problems.push(
        configDiagnostic("config_extends", ["extends"], problem, fix, (keys) => parsed.find(keys)?.place),
      );

    for (const parent of [parents ?? []].flat()) {
      const path =
        typeof parent === "string" && parent !== "" ? findParent(parent, dirname(file.path), env) : undefined;
      if (path === undefined) refuse("Expected a file or a package, or a list of them", "Correct the value.");
      else if (!existsSync(path)) {
        result.stamps[path] = "";
        refuse(`${parent} was not found`, "Install the package, or correct the path.");
      } else if (chain.includes(realPath(path)))
        refuse(`${parent} extends this file in turn`, "Remove one of the two.");
      else if (result.layers.length + chain.length >= MOST_LAYERS)
        refuse(`There are over ${MOST_LAYERS} layers`, "Merge some.");
      else visit({ path, role: "extends", isUsersWord: file.isUsersWord }, [...chain, realPath(path)]);
    }
    const value = isRecord(parsed.value) ? rebase(own, file, root, env) : parsed.value;
    result.layers.push({ ...file, ...parsed, value });
  };
  for (const file of files) visit(file, [realPath(file.path)]);
  return result;
}

function expandHome(path: string, env: Environment): string {
  return /^~[\\/]/.test(path) ? join(homeDirectory(env), path.slice(2)) : path;
}

/** A file, or else an installed package or a file in one. A directory stands for its cuecard.yaml. */
function findParent(name: string, directory: string, env: Environment): string {
  const asFile = resolve(directory, expandHome(name, env).replaceAll("\\", "/"));
  const packages = isFileSpecifier(expandHome(name, env)) ? [] : listPackageDirectories(directory);
  const candidates = [asFile, ...packages.map((each) => join(each, name))].map((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, CONFIG_FILE) : path,
  );
  return candidates.find((path) => existsSync(path)) ?? candidates[1] ?? candidates[0] ?? asFile;
}

function listPackageDirectories(directory: string): string[] {
  // A package manager may link a package from a store, beside its own dependencies.
  const starts = [realPath(directory), findInMainCheckout(directory) ?? []].flat();
  return starts.flatMap((start) => {
    const directories = [start, join(start, PACKAGES_DIRECTORY)];
    for (let current = start; dirname(current) !== current; current = dirname(current))
      directories.push(dirname(current));
    return directories.map((each) => join(each, "node_modules"));
  });
}

/** A path in a layer is relative to that layer's file, so those of a file outside the root are made absolute. */
function rebase(value: Record<string, unknown>, file: ConfigFile, root: string, env: Environment): unknown {
  const directory = dirname(file.path);
  if (directory === root) return value;
  const moveModule = (specifier: unknown): unknown => {
    if (typeof specifier !== "string" || BUILT_IN_PLUGINS.includes(specifier)) return specifier;
    const expanded = expandHome(specifier, env);
    if (isFileSpecifier(expanded)) return resolve(directory, expanded);
    if (file.role === "project" || file.role === "local") return specifier;
    // A package that the user names must never be taken from the node_modules of whatever repository they are in.
    const missing = file.isUsersWord ? join(directory, "node_modules", specifier) : specifier;
    return locateModule(specifier, realPath(directory))?.path ?? missing;
  };
  const moveModules = (listed: unknown): unknown => {
    if (Array.isArray(listed)) return listed.map(moveModule);
    if (!isRecord(listed)) return listed;
    return Object.fromEntries(Object.entries(listed).map(([specifier, options]) => [moveModule(specifier), options]));
  };
  const moveBlock = (block: unknown): unknown => {
    if (!isRecord(block) || typeof block.file !== "string") return block;
    return { ...block, file: resolve(directory, expandHome(block.file, env).replaceAll("\\", "/")) };
  };
  const moved = { ...value };
  for (const key of ["plugins", "hosts"]) if (key in value) moved[key] = moveModules(value[key]);
  if (Array.isArray(value.blocks)) moved.blocks = value.blocks.map(moveBlock);
  return moved;
}
