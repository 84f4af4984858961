import { spawn } from "node:child_process";
import { dirname } from "node:path";
import { diagnosticOf, type Environment } from "@cuecard/core";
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
  const { command, ...place } = planStart(`${cli} map update --background`, root, env);
  const child = spawn(command, { ...place, shell: true, detached: true, stdio: "ignore", windowsHide: true });
  // A failure to start leaves the claim unanswered, which a later event reports.
  child.on("error", () => undefined);
  child.unref();
}

function planStart(
  command: string,
  root: string,
  env: Environment,
): { command: string; cwd: string; env: Environment } {
  if (process.platform !== "win32") return { command, cwd: root, env };
  // cmd knows only double quotes, and would look for the program in the project if it were started there.
  const quoted = command.replace(/"[^"]*"|'([^']*)'/g, (all, inner?: string) => (inner ? `"${inner}"` : all));
  const withRoot = { ...env, CUECARD_MAP_ROOT: `${root}\\.` };
  return { command: `${quoted} -C "%CUECARD_MAP_ROOT%"`, cwd: dirname(process.execPath), env: withRoot };
}
