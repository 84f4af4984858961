import { withContextDefaults } from "@cuecard/core";
import { planModeBlocks } from "./block.ts";
import { isTurnedOn, modeOf, remember } from "./mode.ts";
import type { PlanModeOptions } from "./options.ts";

export type { PlanModeOptions };

export default withContextDefaults<PlanModeOptions>({
  name: "plan-mode",
  apiVersion: 1,
  description: "A plan mode that holds in the shell too, on every host.",
  options: async () => (await import("./options.ts")).schema,
  when: { events: ["prompt", "before-tool", "after-tool"] },
  observe: remember,

  async guard(action, context) {
    const mode = modeOf(context);
    return mode === "off" ? undefined : (await import("./guard.ts")).judge(action, context, mode);
  },

  blocks: planModeBlocks,

  reportStatus({ state }) {
    const active = isTurnedOn(state);
    return { lines: [`Plan mode: ${active ? "on" : "off"}`], data: { active } };
  },

  commands: async () => (await import("./commands.ts")).commands,
});
