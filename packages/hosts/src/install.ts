// Shared with cuecard's own apps, which are released with it. Not public: any release may change it.
export { GLOBAL_DIRECTORY, LAUNCHER_FILE } from "./settings/entry.ts";
export { installedRuntime } from "./settings/installed-runtime.ts";
