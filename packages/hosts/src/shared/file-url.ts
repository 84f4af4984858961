import { fileURLToPath } from "node:url";

/** The path that a `file://` URL names. Any other text stays as it is. */
export function fromFileUrl(text: string): string {
  try {
    return text.startsWith("file://") ? fileURLToPath(text) : text;
  } catch {
    return text;
  }
}
