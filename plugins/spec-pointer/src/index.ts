import { withContextDefaults } from "@cuecard/core";
import { codes } from "./codes.ts";
import { blocks, observe } from "./hooks/events.ts";
import { gateRead } from "./hooks/read-gate.ts";
import type { SpecPointerOptions } from "./settings.ts";

export type { SpecPointerOptions };

export default withContextDefaults<SpecPointerOptions>({
  name: "spec-pointer",
  apiVersion: 1,
  description: "Points an agent at the live spec that governs the code in front of it.",
  codes,
  options: async () => (await import("./options.ts")).schema,
  observe,
  guard: gateRead,
  blocks,
  stop: async (context) => (await import("./hooks/stop-gate.ts")).gateStop(context),
  check: async (context) => (await import("./doctor.ts")).checkHealth(context),
  commands: async () => (await import("./commands/commands.ts")).commands,
});
