import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Program } from "@cuecard/core";
import { findWorktree, type GitCall, isWithin, parseGitCall, realPath, relativePath, runGitSync } from "@cuecard/files";
import type { Protection } from "../protection.ts";
import { isSkipped } from "../tree-search.ts";
import { isDirectory } from "./is-directory.ts";

/**
 * The files that a `git add` would stage, among them any secret ones, relative to the root.
 * A directory of which git cannot tell joins `unchecked`.
 */
export function findStagedSecrets(program: Program, secrets: Protection, cwd: string, unchecked: string[]): string[] {
  const call = parseGitCall(program.argv);
  if (!call || !/^(add|stage|update-index)$/.test(call.subcommand) || call.has("-n", "--dry-run")) return [];
  if (call.subcommand === "update-index" && !call.has("--add")) return [];
  const { root } = secrets;
  const directory = realPath(program.cwd ?? cwd);
  if (!existsSync(directory) || !findWorktree(directory)) return [];
  if (!isWithin(root, directory) && !isWithin(directory, root)) return [];

  const fromRoot = (name: string): string => relativePath(root, resolve(directory, name));
  const pathspecs = listPathspecs(call, program.unexpanded ?? []);
  const namesOnlyFiles = pathspecs.every((name) => !/^:|[*?[]/.test(name) && !isDirectory(resolve(directory, name)));
  if (namesOnlyFiles) return pathspecs.map(fromRoot);

  const isForced = call.has("-f", "--force");
  const untracked = call.has("-u", "--update") ? [] : ["--others", ...(isForced ? [] : ["--exclude-standard"])];
  const args = ["ls-files", "-z", "--modified", ...untracked, "--", ...pathspecs];
  const { ok, stdout } = runGitSync(args, secrets.gitOptions(directory));
  if (!ok) unchecked.push(fromRoot(".") || ".");
  const listed = stdout.split("\0").filter(Boolean).map(fromRoot);
  return listed.filter((path) => !isSkipped(path) && secrets.match(path) && existsSync(resolve(root, path)));
}

function listPathspecs(call: GitCall, unexpanded: string[]): string[] {
  const isUnknown = call.has("--pathspec-from-file") || call.operands.some((word) => unexpanded.includes(word));
  const takesAll = call.operands.length === 0 && call.has("-A", "--all", "-u", "--update");
  return isUnknown || takesAll ? [":/"] : call.operands;
}
