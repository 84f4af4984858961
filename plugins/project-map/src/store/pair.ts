import { hashText } from "@cuecard/core";
import { inspect, readIfPossible } from "../disk.ts";
import { absolute, type Head, type Layout, PAIR_NAMES } from "./layout.ts";

const SEAL = /^<!-- cuecard map v1 ([0-9a-f]{8}) -->\n/;

export interface Half {
  file: string;
  text: string;
  /** Written or edited by someone else. */
  isForeign: boolean;
}

/** Marks a text as cuecard's own. An edit breaks the seal, and the file is then its editor's. */
export function seal(text: string): string {
  return `<!-- cuecard map v1 ${hashText(text.trim())} -->\n${text}`;
}

/** One half of a pair as it lies in the project's tree. A symlink is not followed: it could lead to any file. */
export function readTreeHalf(file: string): Half | undefined {
  const stored = inspect(file)?.isFile() ? readIfPossible(file) : undefined;
  if (stored === undefined) return undefined;
  const text = stored.replace(SEAL, "").trim();
  const sealed = SEAL.exec(stored)?.[1];
  return { file, text, isForeign: sealed === undefined || sealed !== hashText(text) };
}

/** The halves of a directory's pair that exist, index first. Someone else's are used in place of cuecard's. */
export function readPair(layout: Layout, head: Head | undefined, directory: string): Half[] {
  return PAIR_NAMES.flatMap((name, half) => {
    const inTree = readTreeHalf(`${absolute(layout.root, directory)}/${name}`);
    if (inTree?.isForeign || head?.location !== "state") return inTree ?? [];
    const file = `${absolute(layout.mirror, directory)}/${name}`;
    const text = directory === "." ? head.root.halves[half] : readIfPossible(file)?.replace(SEAL, "");
    return text === undefined ? [] : { file, text: text.trim(), isForeign: false };
  });
}
