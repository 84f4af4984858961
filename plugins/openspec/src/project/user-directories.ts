import { join } from "node:path";

function base(variable: string, fallback: string, windowsVariable: string, windowsFallback: string): string {
  const { env, platform } = process;
  // Hooks come here, and seldom need to load node:os.
  const home = (known: string | undefined): string => known || process.getBuiltinModule("node:os").homedir();
  if (platform !== "win32") return env[variable] || join(home(env.HOME), fallback);
  return env[variable] || env[windowsVariable] || join(home(env.USERPROFILE), "AppData", windowsFallback);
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
