import { existsSync } from "node:fs";
import { join } from "node:path";
import { hashText } from "@cuecard/core";
import type { SaveOverflow } from "@cuecard/core/internal";
import { writeFileAtomic } from "@cuecard/files";
import { prepareStateDirectory } from "./store.ts";

export const OVERFLOW_DIRECTORY = "blocks";

/** Keeps contents that do not fit in files named by their hash. A dry run only names the file. */
export function overflowInto(stateDirectory: string | undefined, dryRun: boolean): SaveOverflow {
  return (content) => {
    if (!stateDirectory) return undefined;
    const path = join(stateDirectory, OVERFLOW_DIRECTORY, `${hashText(content)}.md`);
    try {
      if (dryRun || existsSync(path)) return path;
      prepareStateDirectory(stateDirectory);
      writeFileAtomic(path, `${content}\n`);
      return path;
    } catch {
      return undefined;
    }
  };
}
