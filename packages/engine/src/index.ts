export type { BoundCommand, Caller, Finished } from "./commands.ts";
export type { Config, ConfigBlock, ConfigTool } from "./config/compiled-config.ts";
export type { Explanation, Preview } from "./dry-runs.ts";
export {
  type AnyPlugin,
  createEngine,
  type Engine,
  type EngineOptions,
  type Outgoing,
  type OutgoingReply,
  openProject,
} from "./engine.ts";
export type { BlockInput, InjectOptions } from "./inject.ts";
