import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import type { FullProjectContext } from "@cuecard/core";
import { realPath, writeFileAtomic } from "@cuecard/files";
import { makeName } from "./store.ts";

// A recap names a Markdown file that holds the whole record, for the agent to read what did not fit.

type Place = Pick<FullProjectContext<unknown>, "cacheDirectory" | "stateDirectory">;

export function locateFullFile(place: Place, conversation: string): string | undefined {
  const directory = findDirectory(place);
  return directory && join(directory, `${makeName(conversation)}.md`);
}

/** A repository could commit a link in the cache's place, to have files written or deleted elsewhere. */
function findDirectory({ cacheDirectory, stateDirectory }: Place): string | undefined {
  if (!cacheDirectory || !stateDirectory) return undefined;
  const withoutLinks = join(realPath(stateDirectory), relative(stateDirectory, cacheDirectory));
  return realPath(cacheDirectory) === withoutLinks ? cacheDirectory : undefined;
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
export function removeFullFiles(place: Place, isUnwanted: (name: string) => boolean): void {
  const directory = findDirectory(place);
  if (!directory || !existsSync(directory)) return;
  for (const file of readdirSync(directory)) {
    const name = /^([a-z0-9]{0,6}[0-9a-f]{8})\.md(?:$|\..*\.tmp$)/.exec(file)?.[1];
    if (name && isUnwanted(name)) rmSync(join(directory, file), { force: true });
  }
}
