export { assemble, type BlockConfig, type BlockText, blocks, render } from "./assemble.ts";
export { diagnosticCodes } from "./codes/index.ts";
export { withContextDefaults } from "./context-defaults.ts";
export type { Action, ContentSearch, Effect, Objection, Program, UnlistedWrites, Verdict } from "./contracts/action.ts";
export type { Block } from "./contracts/block.ts";
export type {
  AgentIdentity,
  Argument,
  Command,
  CommandContext,
  CommandInput,
  CommandResult,
  FullCommand,
  FullCommandContext,
} from "./contracts/command.ts";
export type {
  Context,
  Environment,
  FullContext,
  FullProjectContext,
  FullState,
  OtherWorktree,
  ProjectContext,
  Records,
  Slot,
  State,
} from "./contracts/context.ts";
export type { ContextScan, Conversation, EngineInput, Handler, Marker } from "./contracts/conversation.ts";
export { type Diagnostic, DiagnosticError, diagnosticOf, messageOf } from "./contracts/diagnostic.ts";
export { type Answer, type Event, type EventKind, type HostTodo, type Job, MAIN_AGENT } from "./contracts/event.ts";
export type { Cap, ContextPoint, Host, InstructionLoader, InstructionTrigger, RuleSource } from "./contracts/host.ts";
export { isRecord, type Json, type MaybePromise } from "./contracts/json.ts";
export {
  definePlugin,
  type Filter,
  type FullPlugin,
  type Plugin,
  type Schema,
  type SchemaIssue,
  type StatusReport,
} from "./contracts/plugin.ts";
export type { DeliveredBlock, EventInput, Reply } from "./contracts/reply.ts";
export { findMarkers } from "./delivery/marker.ts";
export { type FrontMatter, parseFrontMatter } from "./front-matter.ts";
export { hashText } from "./hash.ts";
export { patchedFiles } from "./patch.ts";
export { nearestName, oneLine, shellQuote } from "./text.ts";
export { estimateTokens } from "./tokens.ts";
