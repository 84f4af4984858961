import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { type Environment, isRecord } from "@cuecard/core";
import { findWorktree, homeDirectory } from "@cuecard/files";
import { parse } from "smol-toml";
import { type Registered, registeredIn } from "../settings/hook-settings.ts";
import { readIfPossible } from "../settings/read-settings.ts";
import { asFields, type Fields } from "../shared/fields.ts";

/** Whether the user's Codex config trusts the project, and each of cuecard's hooks as it now stands. */
export function isTrustedByCodex(root: string, env: Environment, hookFile: string): boolean {
  const config = readConfig(userConfigPath(env));
  // A linked worktree goes by the trust of its main checkout.
  const roots = [root, dirname(findWorktree(root)?.commonDirectory ?? join(root, ".git"))];
  const states = asFields(asFields(config.hooks).state);
  const isApproved = (entry: Registered): boolean =>
    roots.some((each) => {
      const state = asFields(states[`${join(each, hookFile)}:${snakeCase(entry.event)}:${entry.group}:${entry.index}`]);
      return state.enabled !== false && state.trusted_hash === hashOf(entry);
    });
  const isProjectTrusted = roots.some((each) => asFields(asFields(config.projects)[each]).trust_level === "trusted");
  const entries = registeredIn(readIfPossible(join(root, hookFile)));
  return isProjectTrusted && entries.length > 0 && entries.every(isApproved);
}

export const userConfigPath = (env: Environment): string =>
  join(env.CODEX_HOME ?? join(homeDirectory(env), ".codex"), "config.toml");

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
  const identity = { event_name: snakeCase(event), matcher, hooks: [{ async: false, timeout: 600, ...handler }] };
  const sorted = (_key: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return `sha256:${createHash("sha256").update(JSON.stringify(identity, sorted)).digest("hex")}`;
}
