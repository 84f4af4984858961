import { homedir } from "node:os";
import { join } from "node:path";

function base(variable: string, fallback: string, windowsVariable: string, windowsFallback: string): string {
  const { env, platform } = process;
  if (platform === "win32") return env[variable] || env[windowsVariable] || join(homedir(), "AppData", windowsFallback);
  return env[variable] || join(homedir(), fallback);
}

/** Where OpenSpec keeps the store registry and the user's own schemas. */
export function dataDirectory(): string {
  return join(base("XDG_DATA_HOME", ".local/share", "LOCALAPPDATA", "Local"), "openspec");
}

export function globalConfigPath(): string {
  return join(base("XDG_CONFIG_HOME", ".config", "APPDATA", "Roaming"), "openspec", "config.json");
}

export function userCacheDirectory(): string {
  return join(base("XDG_CACHE_HOME", ".cache", "LOCALAPPDATA", "Local"), "cuecard", "openspec");
}
