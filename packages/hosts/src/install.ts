// Shared with cuecard's own apps, which are released with it. Not public: any release may change it.
export { CMD_LAUNCHER_FILE, GLOBAL_DIRECTORY, LAUNCHER_FILE, PATHS_FILE } from "./settings/entry.ts";
export { parseStubEntry } from "./settings/find-cuecard.ts";
export { installedRuntime, listKnownEntries } from "./settings/installed-runtime.ts";
export { runsInWindowsShells } from "./settings/portable-entry.ts";
export { readIfPossible } from "./settings/read-settings.ts";
