// Shared with cuecard's own apps, which are released together. Not public: any release may change it.
export { checkedInput } from "./command-input.ts";
export { bindCommands, finish } from "./commands.ts";
export { CONFIG_FILE, configMissing, findRoot, LOCAL_CONFIG_FILE } from "./config/find-config.ts";
export type { PluginEntry, Setup } from "./config/setup.ts";
export { makeProject, type ProjectParts } from "./open.ts";
export { importPlugin, type PluginSources, schemaOf } from "./plugins/load-plugin.ts";
export { isFileSpecifier, locatePlugin, PACKAGES_DIRECTORY } from "./plugins/locate-plugin.ts";
export { launcherDirectory, type Project } from "./project.ts";
export { check, explain, preview } from "./rehearsals.ts";
export { allow, inject, listSpliced, withdraw } from "./splice.ts";
export { appendLog, entryOf, LOG_FILES, type LogLine } from "./state/log.ts";
export { prepareStateDirectory, STATE_DIRECTORY } from "./state/store.ts";
export { unsavedDiagnostic } from "./state/unsaved.ts";
export { exchange } from "./turn/exchange.ts";
export { inWords } from "./turn/take-step.ts";
