import type { Block, FullContext } from "@cuecard/core";
import { type Mode, modeOf, remembered } from "./mode.ts";
import type { PlanModeOptions } from "./options.ts";

const HEADING = { id: "mode", name: "Plan mode" };

export function planModeBlocks(context: FullContext<PlanModeOptions>): Block[] {
  const mode = modeOf(context);
  const cli = context.cli();
  const wasToldOn = context.state.context.get<boolean>() === true;

  if (mode === "off") {
    const content = wasToldOn
      ? "The user has ended plan mode. You may make changes."
      : `The user can stop all edits with ${cli ? `\`${cli} plan on\`` : "plan mode"}.`;
    // Only an agent that talks to the user can suggest plan mode.
    const audience = wasToldOn ? "agents" : "main";
    return [{ ...HEADING, content, audience, revision: "off", priority: wasToldOn ? "pinned" : "normal" }];
  }

  if (!wasToldOn) context.state.context.set(true);
  const rule: Block = {
    ...HEADING,
    content: `Plan mode is on. Investigate, present a plan, and wait for the user, who alone can end it. Edits and commands that change anything are refused.${exceptionOf(context, mode)}`,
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

/** A sentence, with its leading space, on where a plan may be written; empty where none may. */
function exceptionOf(context: FullContext<PlanModeOptions>, mode: Mode): string {
  // In its own plan mode the host tells the model to write a plan file, which the rule must not seem to forbid.
  const hasPlanFile = mode === "host" && remembered(context).planDirectories.length > 0;
  const places = [...(hasPlanFile ? ["your plan file"] : []), ...context.options.planDirectories];
  return places.length > 0 ? ` Plans may be written in ${places.join(", ")}.` : "";
}
