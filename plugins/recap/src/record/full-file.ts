import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { ProjectContext } from "@cuecard/core";
import { writeFileAtomic } from "@cuecard/files";
import { makeName } from "./store.ts";

// A recap names a Markdown file that holds the whole record, for the agent to read what did not fit.

type Place = Pick<ProjectContext<unknown>, "cacheDirectory">;

export function locateFullFile({ cacheDirectory }: Place, conversation: string): string | undefined {
  return cacheDirectory && join(cacheDirectory, `${makeName(conversation)}.md`);
}

/** Gives false where the file cannot be written, so that no recap points to it. */
export function writeFullFile(path: string, text: string): boolean {
  try {
    writeFileAtomic(path, `${text}\n`, { mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}

/** Deletes the files of the conversations whose names, as `makeName` gives them, pass a test. */
export function removeFullFiles({ cacheDirectory }: Place, isUnwanted: (name: string) => boolean): void {
  if (!cacheDirectory || !existsSync(cacheDirectory)) return;
  for (const file of readdirSync(cacheDirectory)) {
    const name = /^([a-z0-9]+)\.md(?:$|\..*\.tmp$)/.exec(file)?.[1];
    if (name && isUnwanted(name)) rmSync(join(cacheDirectory, file), { force: true });
  }
}
