import type { Paint } from "../output.ts";
import type { TouchedFile } from "./edits.ts";

export function touchedText(files: TouchedFile[], isDryRun: boolean, paint: Paint): string {
  const lines = files.map(({ path, change }) => `  ${paint(change === "removed" ? "red" : "green", change)}  ${path}`);
  if (lines.length === 0) return "Nothing to change.";
  return [...(isDryRun ? ["Without --dry-run, these would be:"] : []), ...lines].join("\n");
}
