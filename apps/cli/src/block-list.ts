import type { DeliveredBlock } from "@cuecard/core";
import { type Paint, visible } from "./output.ts";

/** Blocks as `--json` gives them. */
export function blocksData(blocks: DeliveredBlock[]): object[] {
  return blocks.map(({ id, name, content, source, tokens }) => ({ id, name, content, source, tokens }));
}

/** Blocks and the user's messages, as a person reads them. */
export function blocksText(blocks: DeliveredBlock[], messages: string[], paint: Paint): string[] {
  return [
    ...blocks.map(
      ({ name, content, source, tokens }) =>
        `${paint("bold", `# ${visible(name)}`)}  ${paint("dim", `(${source}, ${tokens} tokens)`)}\n${visible(content)}`,
    ),
    ...messages.map((message) => `${paint("dim", "Shown to you, not to the model:")} ${visible(message)}`),
  ];
}
