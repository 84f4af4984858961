import { createHash } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, measureAge } from "@cuecard/files";

// A host that has both a project's entry and the global one runs both, with the same payload. The first to create a
// file named for that payload answers. So an entry keeps silent only when the other has really taken this event.

/** `partial` is the global entry where it cannot run all of the project's plugins. */
export type Claimant = "project" | "global" | "partial";

export interface SharedEvent {
  /** Where the claims are kept. */
  directory: string;
  conversation: string;
  payload: unknown;
  /** Set where the host runs the global entry to its end first, so that it cannot wait for the project's. */
  inTurn?: { isStart: boolean } | undefined;
}

/** After this, the same payload is a new event. Hosts end a hook before that. */
const CLAIM_LIFE_MS = 30_000;
const KEEP_MS = 10 * 60_000;
const PRESENCE_KEEP_MS = 7 * 24 * 60 * 60_000;
const PROJECT_WAIT_MS = 2000;
const START_WAIT_MS = 10_000;
const POLL_MS = 10;

const hash = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);

/** Whether this entry is to answer the event. In doubt it is, since a guard must not be skipped. */
export async function claimEvent(event: SharedEvent, claimant: Claimant): Promise<boolean> {
  try {
    mkdirSync(event.directory, { recursive: true });
    const path = findClaimPath(event);
    const absence = join(event.directory, `${hash(event.conversation)}.absent`);
    if (claimant === "project") rmSync(absence, { force: true });
    if (event.inTurn && (await isLeftToProject(event, claimant, absence))) return false;
    if (claimant === "partial" && !event.inTurn) await waitForProject(path, absence, PROJECT_WAIT_MS);
    const owner = createClaim(path, claimant);
    if (Math.random() < 1 / 64) sweepClaims(event.directory);
    return owner === claimant || owner === "partial";
  } catch {
    return true;
  }
}

function findClaimPath({ directory, payload }: SharedEvent): string {
  const stem = join(directory, hash(payload));
  let round = 0;
  while ((measureAge(`${stem}.${round}`) ?? 0) > CLAIM_LIFE_MS) round++;
  return `${stem}.${round}`;
}

/** A start is always left to the project's entry. If it comes, so are the events after it. */
async function isLeftToProject(event: SharedEvent, claimant: Claimant, absence: string): Promise<boolean> {
  const presence = join(event.directory, `${hash(event.conversation)}.present`);
  if (claimant === "project") writeFileSync(presence, "");
  if (claimant !== "partial") return false;
  if (event.inTurn?.isStart) {
    rmSync(presence, { force: true });
    return true;
  }
  // The hooks of the start may still be running beside those of the first prompt.
  await waitForProject(presence, absence, START_WAIT_MS);
  return existsSync(presence);
}

/** Lets the project's entry go first. Once it has failed to come, this conversation does not wait for it again. */
async function waitForProject(claim: string, absence: string, waitMs: number): Promise<void> {
  const deadline = Date.now() + (existsSync(absence) ? 0 : waitMs);
  while (!existsSync(claim) && Date.now() < deadline) await sleep(POLL_MS);
  if (!existsSync(claim)) writeFileSync(absence, "");
}

/** Gives the claim's owner. A link appears with its content whole, and fails if the name is taken. */
function createClaim(path: string, claimant: Claimant): string {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, claimant);
  try {
    linkSync(draft, path);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  return readFileSync(path, "utf8");
}

function sweepClaims(directory: string): void {
  for (const name of readdirSync(directory)) {
    const keepMs = name.endsWith(".present") ? PRESENCE_KEEP_MS : KEEP_MS;
    if ((measureAge(join(directory, name)) ?? 0) > keepMs) rmSync(join(directory, name), { force: true });
  }
}
