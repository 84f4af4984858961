/** How many prompts an event lists at most, and how many characters they may have together. */
export const MOST_PROMPTS = 1000;
const MOST_CHARACTERS = 16 * 1024 * 1024;

/** Collects a context's prompts from the latest to the oldest, and only as many as an event may list. */
export class LatestPrompts {
  readonly #prompts: string[] = [];
  #characters = 0;

  get isFull(): boolean {
    return this.#prompts.length >= MOST_PROMPTS || this.#characters >= MOST_CHARACTERS;
  }

  addOlder(prompt: string | undefined): void {
    if (!prompt || this.isFull) return;
    this.#prompts.push(prompt);
    this.#characters += prompt.length;
  }

  /** Oldest first. */
  list(): string[] {
    return this.#prompts.toReversed();
  }
}
