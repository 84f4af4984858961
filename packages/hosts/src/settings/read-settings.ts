import { readTextFile } from "@cuecard/files";

/** Empty where there is no such file, or it cannot be read. */
export function readIfPossible(path: string): string {
  try {
    return readTextFile(path, 64 * 1024 * 1024) ?? "";
  } catch {
    return "";
  }
}
