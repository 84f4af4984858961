// What the apps need of the engine besides its public interface.
export {
  type AgentSummary,
  CLI_COMMANDS,
  CONFIG_FILE,
  type CompiledConfig,
  type ConversationSummary,
  checkedInput,
  collectStatus,
  configMissing,
  findCloneState,
  findInMainCheckout,
  findInvoker,
  findMisnamedConfig,
  findSharedState,
  finish,
  importPlugin,
  KNOWN_MCP_TOOLS,
  LOCAL_CONFIG_FILE,
  LOG_FILES,
  type LogLine,
  launcherDirectory,
  listCloneStates,
  listConfigFiles,
  listConversations,
  listInjectedInClone,
  listOtherWorktrees,
  type PluginEntry,
  type PluginSources,
  prepareStateDirectory,
  STATE_DIRECTORY,
  type TracedValue,
  toEngine,
  traceConfig,
  unsavedDiagnostic,
  userConfigFile,
  withdraw,
  withPlugin,
} from "@cuecard/engine/internal";
export { INPUT_LIMIT_BYTES, type InputProblem } from "./bad-input.ts";
export { findOnPath } from "./cli-words.ts";
export { findRoot } from "./find-project.ts";
export { globalDirectory, globalLauncherPath, type Scope } from "./global-directory.ts";
export type { Installation } from "./installation.ts";
export { lastSeen } from "./last-seen.ts";
export { findDefinition } from "./load-hosts.ts";
export type { Project } from "./open-project.ts";
export { withConfig } from "./project-engine.ts";
export { type Answer, type AnswerReceipt, Runtime } from "./runtime.ts";
export { listTools } from "./tools.ts";
export { distrustClone, isCloneTrusted, TRUSTED_ONLY_OPTION, TRUSTED_ONLY_VARIABLE, trustClone } from "./trust.ts";
