import type { GitCall } from "@cuecard/files";

/** What a program would lose. */
export type Loss =
  /** Uncommitted work, by absolute path. */
  | { files: string[] }
  /** Anything else. `harm` goes on from the command's name, as in "would delete the stash". */
  | { harm: string; advice: string };

/** One run of git in a command. */
export interface GitRun {
  call: GitCall;
  /** The absolute directory that it works in. */
  cwd: string;
  /** The words that could not be expanded. */
  unexpanded: string[];
}

/** The paths that a run is given. One that is not known may be any, and so stands for the whole checkout. */
export function widenUnknown({ call, unexpanded }: GitRun, pathspecs: string[]): string[] {
  const isUnknown = call.has("--pathspec-from-file") || pathspecs.some((word) => unexpanded.includes(word));
  return isUnknown ? [":/"] : pathspecs;
}
