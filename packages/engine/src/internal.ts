// Shared with cuecard's own runtime, which is released with it. Not public: any release may change it.
export { CLI_COMMANDS } from "./action/cli-commands.ts";
export { KNOWN_MCP_TOOLS } from "./action/other-tools.ts";
export { checkedInput } from "./command-input.ts";
export { bindCommands, finish } from "./commands.ts";
export type { CompiledConfig, HostEntry, PluginEntry } from "./config/compiled-config.ts";
export type { LoadOptions } from "./config/config-loader.ts";
export { CONFIG_FILE, LOCAL_CONFIG_FILE } from "./config/file-names.ts";
export {
  configMissing,
  findFormerRoot,
  findMisnamedConfig,
  findRoot,
  listConfigFiles,
  userConfigFile,
} from "./config/find-config.ts";
export { type TracedValue, traceConfig } from "./config/trace-config.ts";
export { collectStatus } from "./dry-runs.ts";
export { type ProjectEngine, toEngine } from "./engine.ts";
export { formatDiagnostic } from "./event/handle-input.ts";
export { type BeforeCommit, isCommitted, type Receipt, runTransaction } from "./event/run-transaction.ts";
export { listInjectedInClone, withdraw } from "./inject.ts";
export { importFresh, importPlugin, type PluginSources } from "./plugins/load-plugin.ts";
export { withPlugin } from "./plugins/open-plugin.ts";
export { endPluginProcesses } from "./plugins/process/running.ts";
export { launcherDirectory, type Project } from "./project.ts";
export { type ProjectFiles, ProjectOpener } from "./project-files.ts";
export { type AgentSummary, type ConversationSummary, listConversations } from "./state/conversations.ts";
export {
  findCloneState,
  findInMainCheckout,
  findSharedState,
  listCloneStates,
  STATE_DIRECTORY,
} from "./state/directories.ts";
export { findInvoker } from "./state/invocations.ts";
export { appendLog, LOG_FILES, type LogLine, toLogEntry } from "./state/log.ts";
export { prepareStateDirectory } from "./state/store.ts";
export { unsavedDiagnostic } from "./state/unsaved.ts";
export { listOtherWorktrees } from "./state/worktrees.ts";
