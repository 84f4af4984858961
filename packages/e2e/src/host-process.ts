import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { waitFor } from "./wait.ts";

/** A running host. `Message` is what it prints as JSON lines; other lines come as `{ line }`. */
export interface HostProcess<Message> {
  send(message: object): void;
  /** Writes to the host's input as a keyboard does. */
  type(keys: string): void;
  /** Takes the first message that passes `test`. Fails if the host exits first. */
  take(what: string, test: (message: Message) => boolean): Promise<Message>;
  /** Whether a message that passes `test` has come and is not taken. */
  has(test: (message: Message) => boolean): boolean;
  /** Closes the host's input and gives its exit code. */
  finish(): Promise<number | string>;
  /** Ends the host and whatever it started. */
  kill(): Promise<void>;
}

export interface ProcessOptions {
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  log(line: string): void;
}

export function startProcess<Message>(argv: string[], { cwd, env, log }: ProcessOptions): HostProcess<Message> {
  log(`$ ${argv.join(" ")}`);
  // A process group of its own, so that nothing it starts outlives the test.
  const child = spawn("env", argv, { cwd, env, detached: true });
  const inbox: Message[] = [];
  let exit: { status: number | string } | undefined;
  let drained = false;

  child.on("exit", (code, signal) => (exit = { status: code ?? String(signal) }));
  child.on("error", (error) => (exit = { status: error.message }));
  child.stdin.on("error", (error) => log(`stdin: ${error.message}`));
  createInterface({ input: child.stderr }).on("line", log);
  createInterface({ input: child.stdout })
    .on("line", (line) => {
      log(line);
      inbox.push(parse(line) as Message);
    })
    .on("close", () => (drained = true));

  function killGroup(): void {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // Nothing of it is left.
    }
  }
  process.once("exit", killGroup);

  async function kill(): Promise<void> {
    if (!process.listeners("exit").includes(killGroup)) return;
    process.off("exit", killGroup);
    killGroup();
    await waitFor("the host to die", () => exit);
  }

  return {
    send: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    type: (keys) => void child.stdin.write(keys),
    take: (what, test) =>
      waitFor(what, () => {
        const index = inbox.findIndex(test);
        if (index < 0 && exit && drained) throw new Error(`The host exited (${exit.status}) before ${what}.`);
        return index >= 0 && inbox.splice(index, 1)[0];
      }),
    has: (test) => inbox.some(test),
    async finish() {
      child.stdin.end();
      const { status } = await waitFor("the host to exit", () => exit);
      await kill();
      return status;
    },
    kill,
  };
}

function parse(line: string): unknown {
  try {
    return line.startsWith("{") ? JSON.parse(line) : { line };
  } catch {
    return { line };
  }
}
