import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Action, FullContext, InstructionTrigger } from "@cuecard/core";
import { isWithin, realPath, relativePath } from "@cuecard/files";

/** A file of the project that an event touches. */
export interface Touch {
  /** Relative to the root. */
  path: string;
  /** Left out for a way that no host notices, such as a write through the shell. */
  how?: InstructionTrigger | undefined;
}

const LONE_READ = /^\s*(cat|head|tail|sed|grep|nl)\s[^;&|<>`$\n]*$/;
const MENTION = /(?<![\w@/.-])@(?:"([^"\n]{1,1000})"|((?:\\ |\S){1,1000}))/g;
const MAX_MENTIONS = 100;

export function findTouches(context: FullContext<unknown>): Touch[] {
  const { action, prompt, typed } = context.event;
  if (action) return findInAction(action).filter(({ path }) => !isAbsolute(path));
  return prompt && typed !== false ? findMentions(prompt, context) : [];
}

function findInAction({ reads, writes, command }: Action): Touch[] {
  if (command !== undefined) {
    const how = writes.length === 0 && LONE_READ.test(command) ? "shell-read" : undefined;
    return [...reads, ...writes].map((path) => ({ path, how }));
  }
  return [
    ...reads.map((path): Touch => ({ path, how: "read" })),
    ...writes.map((path): Touch => ({ path, how: "write" })),
  ];
}

/** The files that a prompt names as `@path`, which hosts attach without any tool call. */
function findMentions(prompt: string, { root, cwd }: FullContext<unknown>): Touch[] {
  const words = new Set([...prompt.matchAll(MENTION)].map(([, quoted, bare = ""]) => quoted ?? bare));
  return [...words].slice(0, MAX_MENTIONS).flatMap((word) => {
    const file = listReadings(word)
      .map((reading) => resolve(cwd, reading))
      .find(isFile);
    const paths = file === undefined ? [] : [...new Set([file, realPath(file)])];
    return paths
      .filter((path) => isWithin(root, path))
      .map((path): Touch => ({ path: relativePath(root, path), how: "mention" }));
  });
}

/** The word as it is, without the punctuation of the sentence around it, and without a line number. */
function listReadings(word: string): string[] {
  const whole = word.replaceAll("\\ ", " ");
  const bare = whole.replace(/(?:['’]s)?[^\p{L}\p{N}]*$/u, "");
  return [whole, bare, bare.replace(/[#:,，。、].*$/, "")];
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  } catch {
    // The word cannot be a path.
    return false;
  }
}
