import type { FullProjectContext, StatusReport } from "@cuecard/core";
import { isWithin } from "@cuecard/files";
import type { ProjectMapOptions } from "../options.ts";
import { openAtlas } from "../store/atlas.ts";
import { readFailure } from "../store/update-queue.ts";

const WORDING = {
  off: "off",
  missing: "none yet; run cuecard map init",
  failed: "its last update failed; see cuecard map status",
  built: "built",
  stale: "stale; see cuecard map status",
  current: "up to date",
};

/** The map's line in `cuecard status`. */
export async function reportStatus(context: FullProjectContext<ProjectMapOptions>): Promise<StatusReport> {
  const state = await findState(context);
  return { lines: [`Map: ${WORDING[state]}`], data: { state, mode: context.options.mode } };
}

async function findState(context: FullProjectContext<ProjectMapOptions>): Promise<keyof typeof WORDING> {
  if (context.options.mode === "off") return "off";
  const atlas = openAtlas(context);
  if (!atlas?.head) return "missing";
  if (readFailure(atlas.layout)) return "failed";
  // Comparing a map with the files means walking the tree, so it is done only where the user is.
  if (!isWithin(context.root, context.cwd)) return "built";
  const { status } = await (await import("./status.ts")).mapStatus(context);
  return status.some(({ code }) => code === "map_stale") ? "stale" : "current";
}
