import { createHash } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "@cuecard/files";

// A host that has both a project's entry and the global one runs both, with the same payload. The first to create a
// file named for that payload answers. So an entry keeps silent only when the other has really taken this event.

/** `partial` is the global entry where it cannot run all of the project's plugins. */
export type Claimant = "project" | "global" | "partial";

export interface SharedEvent {
  /** Where the claims are kept. */
  directory: string;
  conversation: string;
  payload: unknown;
}

/** After this, the same payload is a new event. Hosts end a hook before that. */
const CLAIM_LIFE_MS = 30_000;
const KEEP_MS = 10 * 60_000;
const PROJECT_WAIT_MS = 2000;
const POLL_MS = 10;

const hash = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);

const readAge = (path: string): number =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());

/** Whether this entry is to answer the event. In doubt it is, since a guard must not be skipped. */
export async function claimEvent(event: SharedEvent, claimant: Claimant): Promise<boolean> {
  try {
    mkdirSync(event.directory, { recursive: true });
    const path = findClaimPath(event);
    const absence = join(event.directory, `${hash(event.conversation)}.absent`);
    if (claimant === "project") rmSync(absence, { force: true });
    if (claimant === "partial") await waitForProject(path, absence);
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
  while (readAge(`${stem}.${round}`) > CLAIM_LIFE_MS) round++;
  return `${stem}.${round}`;
}

/** Lets the project's entry go first. Once it has failed to come, this conversation does not wait for it again. */
async function waitForProject(claim: string, absence: string): Promise<void> {
  const deadline = Date.now() + (existsSync(absence) ? 0 : PROJECT_WAIT_MS);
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
    if (readAge(join(directory, name)) > KEEP_MS) rmSync(join(directory, name), { force: true });
  }
}
