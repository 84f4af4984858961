import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { DiagnosticError, type Environment } from "@cuecard/core";
import { findWorktree, homeDirectory } from "@cuecard/files";
import { findCloneState, findInMainCheckout, STATE_DIRECTORY } from "../state/directories.ts";
import { isTracked } from "../state/tracked-files.ts";
import { type Anchor, CONFIG_FILE, LOCAL_CONFIG_FILE } from "./file-names.ts";

/** One of the files that a project's config is merged from. */
export interface ConfigFile {
  path: string;
  role: "user" | "extends" | "project" | "local";
  /** True for the user's own config, and for a local one that git does not track. */
  isUsersWord: boolean;
}

/** Where configs are looked for. */
export interface ConfigSearch {
  env: Environment;
  /** The path of the user's own config, which need not exist. Left out, it is not read. */
  userFile?: string | undefined;
}

export function userConfigFile(env: Environment): string {
  const usual = (process.platform === "win32" && env.APPDATA) || join(homeDirectory(env), ".config");
  return join(env.XDG_CONFIG_HOME || usual, "cuecard", CONFIG_FILE);
}

/** The configs in one directory. A linked worktree also has its main checkout's, as far as git cannot bring them. */
function listProjectFiles(directory: string, env: Environment): ConfigFile[] {
  const main = findInMainCheckout(directory);
  const has = (place: string, name: string): boolean => existsSync(join(place, name));
  const isShared = (name: string): boolean => main !== undefined && has(main, name) && !isTracked(main, name, env);
  const files: ConfigFile[] = [];
  const add = (place: string, name: string, role: ConfigFile["role"], isUsersWord: boolean): unknown =>
    files.push({ path: join(place, name), role, isUsersWord });

  if (has(directory, CONFIG_FILE)) add(directory, CONFIG_FILE, "project", false);
  else if (main && isShared(CONFIG_FILE)) add(main, CONFIG_FILE, "project", false);
  if (main && isShared(LOCAL_CONFIG_FILE)) add(main, LOCAL_CONFIG_FILE, "local", true);
  if (has(directory, LOCAL_CONFIG_FILE))
    add(directory, LOCAL_CONFIG_FILE, "local", !isTracked(directory, LOCAL_CONFIG_FILE, env));
  return files;
}

/** The configs that exist for a project, in the order in which they are merged. */
export function listConfigFiles(root: string, { env, userFile }: ConfigSearch): ConfigFile[] {
  const users: ConfigFile[] =
    userFile && existsSync(userFile) ? [{ path: userFile, role: "user", isUsersWord: true }] : [];
  // Someone who edits their own config with an agent has it as the project's too.
  return [...users, ...listProjectFiles(root, env).filter(({ path }) => path !== userFile)];
}

export function findAnchor(files: ConfigFile[]): Anchor {
  const roles = files.map(({ role }) => role);
  return (["project", "local", "user"] as const).find((role) => roles.includes(role)) ?? "none";
}

/** The nearest directory that passes `test`, from `directory` up to the root of its worktree. */
function findUpward(directory: string, test: (directory: string) => boolean): string | undefined {
  const top = findWorktree(directory)?.root;
  for (let current = resolve(directory); ; current = dirname(current)) {
    if (existsSync(current) && test(current)) return realpathSync.native(current);
    if (dirname(current) === current || current === top) return undefined;
  }
}

/** The nearest directory with a config. With none, the user's own config makes a project of the whole worktree. */
export function findRoot(directory: string, { env, userFile }: ConfigSearch): string | undefined {
  const nearest = findUpward(directory, (each) => listProjectFiles(each, env).length > 0);
  if (nearest || !userFile || !existsSync(userFile)) return nearest;
  const worktree = findWorktree(directory);
  return worktree && realpathSync.native(worktree.root);
}

/** The nearest directory that has been a project, and whose conversations may still be running. */
export function findFormerRoot(directory: string): string | undefined {
  const hasAnchors = (state: string | undefined): boolean =>
    state !== undefined && existsSync(join(state, "anchors.json"));
  return findUpward(directory, (each) => hasAnchors(join(each, STATE_DIRECTORY)) || hasAnchors(findCloneState(each)));
}

/** A file that was probably meant as the config, such as cuecard.yml. */
export function findMisnamedConfig(directory: string): string | undefined {
  const places = [directory, findWorktree(directory)?.root ?? directory].filter((place) => existsSync(place));
  const paths = places.flatMap((place) => readdirSync(place).map((name) => join(place, name)));
  return paths.find((path) => /[\\/]\.?cuecard\.ya?ml(\.txt)?$/i.test(path));
}

export function configMissing(directory: string): DiagnosticError {
  const misnamed = findMisnamedConfig(directory);
  return new DiagnosticError({
    code: "config_missing",
    message: `There is no ${CONFIG_FILE} in ${directory} or above it in this worktree.`,
    fix: misnamed ? `Rename ${misnamed} to ${CONFIG_FILE}.` : "cuecard init",
  });
}
