import { setTimeout as sleep } from "node:timers/promises";
import { type CommandResult, diagnosticOf } from "@cuecard/core";
import { inspect } from "../disk.ts";
import { type Layout, layoutOf } from "../store/layout.ts";
import {
  measureRequestAge,
  readClaim,
  readClaimant,
  removeClaim,
  removeRequest,
  withClaimLock,
  writeClaim,
  writeFailure,
} from "../store/update-queue.ts";
import { type MapCommandContext, refresh } from "./build.ts";

/** Edits come in bursts, so an update begins once no request has come for this long. */
const QUIET_MS = 400;
const LONGEST_WAIT_MS = 5000;
const LOCK_WAIT_MS = 8000;

/** `map update --background`: updates the map for as long as hooks ask for it, and ends as soon as none does. */
export async function serveUpdates(context: MapCommandContext): Promise<CommandResult> {
  const layout = layoutOf(context);
  let updates = 0;
  let restMs = 0;
  try {
    while (await claimIfRequested(layout)) {
      await sleep(restMs);
      await waitForQuiet(layout);
      // The project was deleted meanwhile, and an update would make its folder again.
      if (measureRequestAge(layout) === undefined) continue;
      removeRequest(layout);
      const startedAt = performance.now();
      await refresh(context);
      updates++;
      // In a large project, a busy agent must not keep a core busy.
      restMs = Math.min(performance.now() - startedAt, LONGEST_WAIT_MS);
    }
    return { data: { updates }, text: `Updates made: ${updates}.` };
  } catch (error) {
    const diagnostic = diagnosticOf(error, "map_update_failed");
    if (inspect(layout.store)) writeFailure(layout, diagnostic);
    removeClaim(layout);
    return { data: { updates }, status: [diagnostic] };
  }
}

/** Takes or keeps the claim where there is a request, and else gives it up. */
async function claimIfRequested(layout: Layout): Promise<boolean> {
  if (!inspect(layout.store)) return false;
  return withClaimLock(layout, LOCK_WAIT_MS, () => {
    if (readClaim(layout) === "running" && readClaimant(layout) !== process.pid) return false;
    const isRequested = measureRequestAge(layout) !== undefined;
    if (isRequested) writeClaim(layout, process.pid);
    else removeClaim(layout);
    return isRequested;
  });
}

async function waitForQuiet(layout: Layout): Promise<void> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  while (Date.now() < deadline) {
    const age = measureRequestAge(layout) ?? QUIET_MS;
    if (age >= QUIET_MS) return;
    await sleep(QUIET_MS - age);
  }
}
