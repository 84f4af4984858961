import { join } from "node:path";
import { DiagnosticError } from "@cuecard/core";
import { readTextFile } from "@cuecard/files";
import { recordOf } from "./config-edits.ts";

/** A directory's package.json, if it has one. */
export function readManifest(directory: string): Record<string, unknown> | undefined {
  const path = join(directory, "package.json");
  const text = readTextFile(path);
  try {
    return text === undefined ? undefined : recordOf(JSON.parse(text));
  } catch {
    const fix = "Mend it and run the command again.";
    throw new DiagnosticError({ code: "file_unreadable", message: `${path} is not valid JSON.`, target: path, fix });
  }
}
