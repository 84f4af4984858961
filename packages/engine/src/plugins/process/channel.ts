// A plugin process's end of its connection to the engine. It blocks, because a hook's context is synchronous.
import { readSync, writeSync } from "node:fs";
import { errorCode } from "@cuecard/files";
import { unwrapOutcome } from "./outcome.ts";
import { MESSAGE_DESCRIPTOR, type Message, type Outcome, type Question } from "./protocol.ts";

const NEWLINE = 10;
const CHUNK_BYTES = 64 * 1024;

export function sendMessage(message: Message): void {
  // The first newline ends any message that the other thread was in the middle of.
  const bytes = Buffer.from(`\n${JSON.stringify(message)}\n`);
  let written = 0;
  while (written < bytes.length) written += retryWhileBusy(() => writeSync(MESSAGE_DESCRIPTOR, bytes, written));
}

/** Waits for the engine's answer, and throws what the engine threw. */
export function askEngine(question: Question): unknown {
  sendMessage({ kind: "question", question });
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== NEWLINE) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = retryWhileBusy(() => readSync(MESSAGE_DESCRIPTOR, chunk));
    if (length === 0) endProcessGroup();
    chunks.push(chunk.subarray(0, length));
  }
  return unwrapOutcome(JSON.parse(Buffer.concat(chunks).toString()) as Outcome);
}

/** Ends this process and the programs that it has started. It works from any thread. */
export function endProcessGroup(): void {
  try {
    process.kill(-process.pid, "SIGKILL");
  } catch {
    process.kill(process.pid, "SIGKILL"); // Windows has no process groups.
  }
}

/** An engine that runs in Bun hands over descriptors that do not block. */
function retryWhileBusy(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      // Any other error means that the engine has gone.
      if (errorCode(error) !== "EAGAIN" && errorCode(error) !== "EINTR") endProcessGroup();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
