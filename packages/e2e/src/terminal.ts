import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { shellQuote } from "@cuecard/core";
import type { Stage } from "./drivers/driver.ts";
import { waitFor } from "./wait.ts";

/** A driver that opens a terminal lists this among its packages. */
export const TERMINAL_PACKAGE = "@xterm/headless@5.5.0";

const SIZE = { cols: 160, rows: 50 };

/** The part of xterm.js that is used. */
interface Emulator {
  write(data: Uint8Array, done: () => void): void;
  buffer: { active: { baseY: number; getLine(row: number): { translateToString(trim: boolean): string } | undefined } };
}

/** A host that runs on a screen. */
export interface Terminal {
  type(keys: string): void;
  shows(pattern: RegExp): Promise<boolean>;
  /** Resolves once the screen shows this. */
  see(pattern: RegExp): Promise<void>;
  kill(): Promise<void>;
}

/** Starts `argv` in a pseudo-terminal, through util-linux's `script`. */
export function openTerminal(stage: Stage, argv: string[], env: Record<string, string>): Terminal {
  const xterm = createRequire(join(stage.bin, "any.js"))("@xterm/headless");
  const emulator: Emulator = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
  const recording = join(stage.home, "screen.log");
  writeFileSync(recording, "");
  // The terminal has a process group of its own, so the host must be made to end with `script`.
  const program = ["setpriv", "--pdeathsig", "KILL", ...argv].map(shellQuote).join(" ");
  const command = `stty cols ${SIZE.cols} rows ${SIZE.rows}; exec ${program}`;
  const script = ["sh", "-c", 'exec script --quiet --flush --command "$0" "$1" >/dev/null', command, recording];
  const host = stage.start(script, { ...env, TERM: "xterm-256color" });
  let shownBytes = 0;

  async function read(): Promise<string> {
    const added = readFileSync(recording).subarray(shownBytes);
    shownBytes += added.length;
    await new Promise<void>((resolve) => emulator.write(added, resolve));
    const { active } = emulator.buffer;
    const readRow = (_: unknown, row: number): string =>
      active.getLine(active.baseY + row)?.translateToString(true) ?? "";
    return Array.from({ length: SIZE.rows }, readRow).join("\n");
  }

  const shows = async (pattern: RegExp): Promise<boolean> => pattern.test(await read());

  async function see(pattern: RegExp): Promise<void> {
    try {
      await waitFor(`the screen to show ${pattern}`, () => shows(pattern), 90_000);
    } catch (error) {
      for (const line of (await read()).split("\n")) if (line.trim()) stage.log(line);
      throw error;
    }
  }

  return { type: host.type, shows, see, kill: host.kill };
}
