import { openTerminal, type Terminal } from "../terminal.ts";
import { waitFor } from "../wait.ts";
import type { SavedSessions } from "./cline-sessions.ts";
import type { Stage } from "./driver.ts";

const ENTER = "\r";
const CLEAR_INPUT = "\x15";
const FIRST_PRESS_MS = 300;
const NEXT_PRESS_MS = 8000;
const EMPTY_INPUT = /─\n❯ (Ask anything|What can I do)/;

/** A saved session, resumed in Cline's terminal interface. */
export class ClineScreen {
  /** A fork and a rewind both go on in a new session. */
  session: string;
  readonly #terminal: Terminal;
  readonly #saved: SavedSessions;

  constructor(stage: Stage, argv: string[], env: Record<string, string>, saved: SavedSessions, session: string) {
    this.session = session;
    this.#terminal = openTerminal(stage, [...argv, "--id", session], env);
    this.#saved = saved;
  }

  async waitUntilReady(): Promise<void> {
    await this.#terminal.see(/\* done|Padding\./);
  }

  async prompt(text: string): Promise<void> {
    const count = this.#saved.countPrompts(this.session);
    await this.#enter(text);
    await waitFor("the prompt to be saved", () => this.#saved.countPrompts(this.session) > count);
    await this.#saved.waitUntilIdle(this.session);
  }

  async compact(): Promise<void> {
    const before = this.#saved.readCompaction(this.session);
    await this.#enter("/compact");
    await waitFor("the compaction to be saved", () => this.#saved.readCompaction(this.session) !== before);
    await this.#terminal.see(/Context compacted.*[\s█]+─+\n❯ Ask/);
  }

  async fork(): Promise<void> {
    await this.#enter("/fork");
    await this.#confirm(/Create a fork of the current conversation/);
    await this.#followNewSession();
    await this.#terminal.see(new RegExp(`Forked into new session ${this.session}`));
  }

  async rewind(): Promise<void> {
    await this.#enter("/undo");
    await this.#confirm(/Restore to Checkpoint/);
    await this.#confirm(/Restore chat only/);
    await this.#followNewSession();
    // The prompt that was taken back is put into the input.
    await this.#terminal.see(/─\n❯ (?!Ask anything)\S/);
    this.#terminal.type(CLEAR_INPUT);
  }

  kill(): Promise<void> {
    return this.#terminal.kill();
  }

  async #enter(line: string): Promise<void> {
    await this.#terminal.see(EMPTY_INPUT);
    this.#terminal.type(line);
    await this.#confirm(new RegExp(`\n❯ ${line.replace(/[^\w ]/g, "\\$&")} *\n─`));
  }

  /** Cline drops a key that comes right after it has drawn the screen, so Enter is pressed until the screen changes. */
  async #confirm(shown: RegExp): Promise<void> {
    await this.#terminal.see(shown);
    let pressAt = Date.now() + FIRST_PRESS_MS;
    await waitFor(`the screen to leave ${shown}`, async () => {
      if (!(await this.#terminal.shows(shown))) return true;
      if (Date.now() < pressAt) return false;
      this.#terminal.type(ENTER);
      pressAt = Date.now() + NEXT_PRESS_MS;
      return false;
    });
  }

  async #followNewSession(): Promise<void> {
    this.session = await waitFor("a new session", () => {
      const latest = this.#saved.findLatest();
      return latest !== this.session && latest;
    });
  }
}
