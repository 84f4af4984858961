import { basename, dirname, join } from "node:path";
import { runGitSync } from "@cuecard/files";
import { COST } from "../analysis/budget.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { hasWildcard, Pattern } from "../patterns/pattern.ts";
import type { Call } from "./call.ts";

const MAX_MATCHED = 5000;
const GIT_TIMEOUT_MS = 2000;
const EXCLUDING = /^:([!^]|\(exclude[^)]*\))/;

export function topLevel(call: Call): string | undefined {
  for (let directory = call.cwd; isKnown(directory); directory = dirname(directory)) {
    if (call.exists(join(directory, ".git"))) return directory;
    if (dirname(directory) === directory) break;
  }
  return undefined;
}

/** The paths that pathspecs name. Unlike the shell's, git's `*` crosses directories. */
export function expandPathspecs(call: Call, pathspecs: string[]): string[] {
  return pathspecs.flatMap((pathspec) => {
    if (EXCLUDING.test(pathspec)) return [];
    const path = pathspec.replace(/^:(\/|\(top\))/, () => `${topLevel(call) ?? "."}/`).replace(/^:\(\w+\)/, "");
    if (!hasWildcard(path) || !isKnown(path)) return [path];
    const pattern = new Pattern(path.replace(/^\.\//, ""), call.analysis.budget);
    const found: string[] = [];
    const unfinished = call.analysis.disk.walk(
      call.knownCwd,
      MAX_MATCHED,
      (name, { kind }) => kind === "directory" || !pattern.matches(name) || found.push(name),
    );
    // Since `*` crosses directories, only what follows the last one is sure to be in the file's name.
    const name = basename(path).replace(/^.*\*/, "*");
    return [...found, ...call.analysis.unknowns.addUnlisted(".", unfinished, name)];
  });
}

/** The tracked files under the working directory that pathspecs select. If git cannot say, they may be any. */
export function trackedFiles(call: Call, pathspecs: string[]): string[] {
  const { disk, budget, unknowns, env } = call.analysis;
  if (!topLevel(call) || !pathspecs.every(isKnown)) return [];
  budget.spend(COST.program);
  // No program can be handed a NUL.
  if (`${call.cwd}${pathspecs}`.includes("\0")) return [];
  const listing = runGitSync(["ls-files", "-z", "--", ...pathspecs], { cwd: call.cwd, env, timeoutMs: GIT_TIMEOUT_MS });
  if (!listing.ok) return unknowns.addUnlisted(".", [call.cwd]);
  const paths = listing.stdout.split("\0").filter(Boolean);
  disk.listedCount += paths.length;
  return paths;
}
