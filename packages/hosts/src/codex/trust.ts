import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { type Environment, isRecord } from "@cuecard/core";
import { findWorktree } from "@cuecard/files";
import { parse } from "smol-toml";
import { type Registered, registeredIn } from "../settings/hook-settings.ts";
import { readIfPossible } from "../settings/read-settings.ts";
import { asFields, type Fields } from "../shared/fields.ts";
import { userFiles } from "./user-files.ts";

/** Whether the user's Codex config trusts the project, and each of cuecard's hooks as it now stands. */
export function isTrustedByCodex(root: string, env: Environment, hookFile: string): boolean {
  const config = readConfig(userFiles(env).mcp);
  // A linked worktree goes by the trust of its main checkout.
  const roots = [root, dirname(findWorktree(root)?.commonDirectory ?? join(root, ".git"))];
  const isProjectTrusted = roots.some((each) => asFields(asFields(config.projects)[each]).trust_level === "trusted");
  return (
    isProjectTrusted &&
    areHooksApproved(
      config,
      roots.map((each) => join(each, hookFile)),
    )
  );
}

/** Whether each of cuecard's hooks in the first of `paths` is approved, under any of them. */
export function areHooksApproved(config: Fields, paths: string[]): boolean {
  const states = asFields(asFields(config.hooks).state);
  const isApproved = (entry: Registered): boolean =>
    paths.some((path) => {
      const state = asFields(states[`${path}:${snakeCase(entry.event)}:${entry.group}:${entry.index}`]);
      return state.enabled !== false && state.trusted_hash === hashOf(entry);
    });
  const entries = registeredIn(readIfPossible(paths[0] ?? ""));
  return entries.length > 0 && entries.every(isApproved);
}

/** Empty where the file is missing or broken. */
export function readConfig(path: string): Fields {
  try {
    return parse(readIfPossible(path));
  } catch {
    return {};
  }
}

const snakeCase = (name: string): string => name.replace(/(?<=.)(?=[A-Z])/g, "_").toLowerCase();

/** The hash that Codex records: of the handler with its defaults filled in, as JSON with sorted keys. */
function hashOf({ event, matcher, handler }: Registered): string {
  // Only the command for this system counts.
  const { commandWindows, ...common } = handler;
  const command = (process.platform === "win32" && commandWindows) || common.command;
  const hooks = [{ async: false, timeout: 600, ...common, command }];
  const identity = { event_name: snakeCase(event), matcher, hooks };
  const sorted = (_key: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return `sha256:${createHash("sha256").update(JSON.stringify(identity, sorted)).digest("hex")}`;
}
