import { spawn } from "node:child_process";
import { diagnosticOf } from "@cuecard/core";
import { type Layout, layoutOf } from "../store/layout.ts";
import {
  readClaim,
  readFailure,
  removeClaim,
  withClaimLock,
  writeClaim,
  writeFailure,
  writeRequest,
} from "../store/update-queue.ts";
import type { MapContext } from "./state.ts";

const RETRY_AFTER_FAILURE_MS = 120_000;
/** Another hook that holds the lock is starting the updater, so there is little to wait for. */
const LOCK_WAIT_MS = 30;

/** Leaves a request for the background updater, and starts one unless there is one already. */
export async function startUpdater(context: MapContext, cli: string): Promise<void> {
  const layout = layoutOf(context);
  try {
    writeRequest(layout);
    const isClaimed = await withClaimLock(layout, LOCK_WAIT_MS, () => claimStart(layout, cli));
    if (isClaimed) spawnUpdater(context, cli);
    const failure = readFailure(layout);
    if (failure) context.report(failure.diagnostic);
  } catch (error) {
    const { code, message } = diagnosticOf(error, "map_update_failed");
    if (code === "state_busy") return;
    context.report({
      severity: "warning",
      code: "map_update_failed",
      message: `The project map could not be updated in the background. ${message}`,
      fix: `Make ${layout.mirror} writable, or free some space.`,
    });
  }
}

/** Whether this hook is the one to start the updater. */
function claimStart(layout: Layout, cli: string): boolean {
  const claim = readClaim(layout);
  if (claim === "unanswered") {
    const fix = `Check that \`${cli} map status\` runs in this project.`;
    writeFailure(layout, { message: `\`${cli}\` did not start.`, fix });
    removeClaim(layout);
  }
  const hasJustFailed = (readFailure(layout)?.ageMs ?? RETRY_AFTER_FAILURE_MS) < RETRY_AFTER_FAILURE_MS;
  if (claim !== "none" || hasJustFailed) return false;
  writeClaim(layout);
  return true;
}

/** Detached and with no pipes, so that neither the hook nor its host waits for it. */
function spawnUpdater({ root, env }: MapContext, cli: string): void {
  // The words are quoted for a POSIX shell, and cmd.exe knows only double quotes.
  const words = process.platform === "win32" ? cli.replace(/'\\''|'/g, (quote) => (quote === "'" ? '"' : "'")) : cli;
  const options = { cwd: root, env, shell: true, detached: true, stdio: "ignore", windowsHide: true } as const;
  const child = spawn(`${words} map update --background`, options);
  // A failure to start leaves the claim unanswered, which a later event reports.
  child.on("error", () => undefined);
  child.unref();
}
