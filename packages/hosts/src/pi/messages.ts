import { asList, asText, asTexts } from "../shared/fields.ts";

/** The text of a message's content, which is a string or a list of parts. */
export function joinText(content: unknown): string {
  return asText(content) ?? asTexts(...asList(content).map(({ text }) => text)).join("\n");
}
