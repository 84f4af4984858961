export type { BoundCommand, Caller, Finished } from "./commands.ts";
export type { Config, ConfigBlock } from "./config/setup.ts";
export {
  type AnyPlugin,
  createEngine,
  type Engine,
  type EngineOptions,
  type Outgoing,
  type OutgoingReply,
  openProject,
} from "./engine.ts";
export type { Explanation, Preview } from "./rehearsals.ts";
export type { BlockInput } from "./splice.ts";
