import type { CommandResult } from "@cuecard/core";
import { availableCommands, commandFor } from "../catalogue.ts";
import type { Invocation } from "../cli-command.ts";

/** Builds the project map, where its plugin is on and there is no map yet. A failure leaves `init` a warning. */
export async function buildFirstMap(invocation: Invocation, asks: boolean): Promise<CommandResult> {
  const commands = await availableCommands(invocation, "map");
  const state = await commandFor(commands, ["map", "status"])?.run({}, invocation);
  const { initialized, mode } = (state?.data ?? {}) as { initialized?: boolean; mode?: string };
  if (initialized !== false || mode === "off") return {};
  if (asks) {
    const { confirm } = await import("../prompts.ts");
    const isWanted = await confirm("Build a map of the code for the agents now?", true);
    if (!isWanted) return { text: "Build the map later with: cuecard map init" };
  }
  const { text = "", status = [] } = (await commandFor(commands, ["map", "init"])?.run({}, invocation)) ?? {};
  return { text, status: status.map((diagnostic) => ({ ...diagnostic, severity: "warning" })) };
}
