import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isProcessRunning } from "@cuecard/files";

/** What a client wrote when it claimed its slot. */
export interface Claim {
  pid: number;
  cwd: string;
  node: string;
  hookFile: string;
  /** What the shell's `export -p` printed, one character for each byte. */
  exports: string;
  /** In milliseconds since the epoch. */
  madeAt: number;
}

/** A claim with no process id in it yet is being written, or its client was killed at that moment. */
const UNFILLED_MS = 2000;

/** `slot` is the path that the names of its files begin with. Undefined where the slot is free. */
export function readClaim(slot: string): Claim | undefined {
  try {
    const fields = readFileSync(`${slot}.request`, "latin1").split("\0");
    const [pid, cwd = "", node = "", hookFile = ""] = fields.slice(0, 4).map(toUtf8);
    const madeAt = statSync(`${slot}.request`).mtimeMs;
    return { pid: Number(pid), cwd, node, hookFile, exports: fields[4] ?? "", madeAt };
  } catch {
    return undefined;
  }
}

export const toUtf8 = (bytes: string): string => Buffer.from(bytes, "latin1").toString();

export function listClaimedSlots(folder: string): string[] {
  try {
    const claims = readdirSync(folder).filter((name) => name.endsWith(".request"));
    return claims.map((name) => join(folder, name.slice(0, -".request".length)));
  } catch {
    return [];
  }
}

/** A client holds its slot until it ends, since it may still need the answer or the receipt. */
export function isSlotHeld(slot: string): boolean {
  const claim = readClaim(slot);
  if (!claim) return false;
  return claim.pid > 0 ? isProcessRunning(claim.pid) : Date.now() - claim.madeAt < UNFILLED_MS;
}

export const isAnySlotHeld = (folder: string): boolean => listClaimedSlots(folder).some(isSlotHeld);

/** The claim goes last, since the next client may begin as soon as it has. */
export function releaseSlot(slot: string): void {
  for (const ending of ["input", "receipt", "answer", "request"]) rmSync(`${slot}.${ending}`, { force: true });
}
