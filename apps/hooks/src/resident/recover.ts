import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Answer, AnswerReceipt, Runtime } from "@cuecard/runtime";
import { isListening } from "./layout.ts";

const DEATH_LIMIT_MS = 1000;

/**
 * Takes over an event that a resident did not answer. If that resident had committed its changes, the ledger says
 * that its blocks were sent, so its answer is the one to give. Undefined where the event must be handled afresh.
 */
export async function recoverAnswer(runtime: Runtime, slot: string, hasTimedOut: boolean): Promise<Answer | undefined> {
  if (hasTimedOut) await endResident(dirname(slot));
  const receipt = readReceipt(`${slot}.receipt`);
  return receipt && runtime.isCommitted(receipt, process.env) ? { output: receipt.output } : undefined;
}

/** A resident that is stopped or stuck may hold the lock, and could later commit an event that it never answered. */
async function endResident(folder: string): Promise<void> {
  if (!isListening(folder)) return;
  try {
    const pid = Number(readFileSync(join(folder, "pid"), "utf8"));
    if (pid > 1) process.kill(pid, "SIGKILL");
  } catch {
    return; // Another hook has ended it.
  }
  const deadline = Date.now() + DEATH_LIMIT_MS;
  while (isListening(folder) && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 2));
}

function readReceipt(path: string): AnswerReceipt | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8")) as AnswerReceipt;
  } catch {
    return undefined; // With no whole receipt, the commit never began.
  }
}
