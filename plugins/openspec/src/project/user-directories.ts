import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";

/** For each kind of directory: its XDG variable and default, then its variable and default on Windows. */
const PLACES = {
  data: ["XDG_DATA_HOME", ".local/share", "LOCALAPPDATA", "Local"],
  config: ["XDG_CONFIG_HOME", ".config", "APPDATA", "Roaming"],
  cache: ["XDG_CACHE_HOME", ".cache", "LOCALAPPDATA", "Local"],
} as const;

function userDirectory(env: Environment, kind: keyof typeof PLACES): string {
  const [variable, fallback, windowsVariable, windowsFallback] = PLACES[kind];
  if (process.platform !== "win32") return env[variable] || join(homeDirectory(env), fallback);
  return env[variable] || env[windowsVariable] || join(homeDirectory(env), "AppData", windowsFallback);
}

/** Where OpenSpec keeps the store registry and the user's own schemas. */
export function dataDirectory(env: Environment): string {
  return join(userDirectory(env, "data"), "openspec");
}

export function globalConfigPath(env: Environment): string {
  return join(userDirectory(env, "config"), "openspec", "config.json");
}

export function userCacheDirectory(env: Environment): string {
  return join(userDirectory(env, "cache"), "cuecard", "openspec");
}
