import type { HostEvent } from "../shared/event-readers.ts";
import { asText, type Fields } from "../shared/fields.ts";

/** An input as it was entered, before pi has expanded it. */
interface Input {
  text: string;
  isTyped: boolean;
}

/** Inputs that were taken back or handled by another extension never become prompts. */
const MOST_INPUTS = 20;

/** Pairs each prompt with the input that it came from, since only that tells who wrote it. */
export class Prompts {
  #inputs: Input[] = [];

  noteInput({ text, source, streamingBehavior }: Fields): void {
    // An input that is not queued is the next prompt.
    const queued = streamingBehavior === undefined ? [] : this.#inputs;
    this.#inputs = [...queued, { text: asText(text) ?? "", isTyped: source !== "extension" }].slice(-MOST_INPUTS);
  }

  /** The events for a prompt. A skill or a template gives two: the words that the user typed, and what they became. */
  take(prompt: string): HostEvent[] {
    const same = this.#inputs.findIndex(({ text }) => text === prompt);
    const [input] = this.#inputs.splice(Math.max(same, 0), 1);
    if (input && !input.isTyped) return [{ kind: "prompt", prompt, typed: false }];
    const isExpanded = input !== undefined && same < 0 && input.text.startsWith("/");
    if (!isExpanded) return [{ kind: "prompt", prompt, typed: true }];
    return [
      { kind: "prompt", prompt: input.text, typed: true },
      { kind: "prompt", prompt, typed: false },
    ];
  }
}
