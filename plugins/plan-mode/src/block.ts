import type { Block, Context } from "@cuecard/core";
import { modeOf, remembered } from "./mode.ts";
import type { PlanModeOptions } from "./options.ts";

const HEADING = { id: "mode", name: "Plan mode" };

export function planModeBlocks(context: Context<PlanModeOptions>): Block[] {
  const mode = modeOf(context);
  const cli = context.cli();
  const wasToldOn = context.state.context.get<boolean>() === true;

  if (mode === "off") {
    const content = wasToldOn
      ? "The user has ended plan mode. You may make changes."
      : `The user can turn on plan mode${cli ? ` (\`${cli} plan on\`)` : ""}, which refuses changes.`;
    return [{ ...HEADING, content, revision: "off", priority: wasToldOn ? "pinned" : "normal" }];
  }

  if (!wasToldOn) context.state.context.set(true);
  const { planDirectories } = context.options;
  const exception = planDirectories.length > 0 ? ` Plans may be written in ${planDirectories.join(", ")}.` : "";
  const rule: Block = {
    ...HEADING,
    content: `Plan mode is on. Investigate, present a plan, and wait for the user, who alone can end it. Edits and commands that change anything are refused.${exception}`,
    priority: "pinned",
  };
  if (mode === "host") return [rule];
  const notice: Block = {
    id: "notice",
    name: "Plan mode",
    content: `Plan mode is on in this worktree, so agents cannot make changes. To end it, run: ${cli ?? "cuecard"} plan off`,
    revision: String(remembered(context).starts),
    audience: "user",
  };
  return [rule, notice];
}
