// Shared with cuecard's own apps, which are released together. Not public: any release may change it.
import type { HookAdapter, Runtime } from "./adapter.ts";

export type { HookAdapter, HookCall, Runtime, Tool } from "./adapter.ts";

/** The hosts that run a command for each event. */
export const HOOK_ADAPTERS: Record<string, () => Promise<HookAdapter>> = {
  "claude-code": async () => (await import("./claude-code/adapter.ts")).claudeCodeAdapter,
  codex: async () => (await import("./codex/adapter.ts")).codexAdapter,
  gemini: async () => (await import("./gemini/adapter.ts")).geminiAdapter,
};

/** The hosts that load cuecard into their own process. `api` is what the host hands its plugin. */
export const EMBEDDED_ADAPTERS: Record<string, (runtime: Runtime, api: never) => Promise<unknown>> = {
  opencode: async (runtime, api) => (await import("./opencode/adapter.ts")).opencodeHooks(runtime, api),
  pi: async (runtime, api) => (await import("./pi/adapter.ts")).attachToPi(runtime, api),
};

/** Where each host keeps a project's MCP servers. */
export const MCP_FILES: Record<string, string> = {
  "claude-code": ".mcp.json",
  codex: ".codex/config.toml",
  gemini: ".gemini/settings.json",
};
