import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { waitFor } from "../wait.ts";

/** The sessions that Cline has saved, which tell when a turn or a compaction has ended. */
export class SavedSessions {
  readonly #directory: string;

  constructor(dataDirectory: string) {
    this.#directory = join(dataDirectory, "sessions");
  }

  /** The ids begin with the time. */
  findLatest(): string | undefined {
    return readdirSync(this.#directory).sort().at(-1);
  }

  countPrompts(id: string): number {
    return this.#read(id, "messages.json").split("<user_input mode=").length - 1;
  }

  readCompaction(id: string): string {
    return this.#read(id, "compaction.json");
  }

  async waitUntilIdle(id: string): Promise<void> {
    await waitFor("the turn to end", () => /"status": *"(?!running|pending)/.test(this.#read(id, "json")));
  }

  #read(id: string, extension: string): string {
    try {
      return readFileSync(join(this.#directory, id, `${id}.${extension}`), "utf8");
    } catch {
      return "";
    }
  }
}
