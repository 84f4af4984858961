import { dirname, join, relative, resolve } from "node:path";
import { isKnown } from "../analysis/unknowns.ts";
import { indexedPaths } from "../formats/git-index.ts";
import { hasWildcard, Pattern } from "../patterns/pattern.ts";
import type { Call } from "./call.ts";

const MAX_MATCHED = 5000;
const MAX_INDEX_BYTES = 2 * 1024 * 1024;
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
    call.analysis.disk.walk(
      call.knownCwd,
      MAX_MATCHED,
      (name, { kind }) => kind === "directory" || !pattern.matches(name) || found.push(name),
    );
    return found;
  });
}

/** The tracked files under the working directory that pathspecs select; none where the index cannot be read. */
export function trackedFiles(call: Call, pathspecs: string[]): string[] {
  const { disk, budget } = call.analysis;
  const root = topLevel(call);
  if (!root) return [];
  const linked = /^gitdir: (.+)/.exec(disk.read(join(root, ".git"), 4096)?.toString() ?? "")?.[1];
  const index = disk.read(resolve(root, linked ?? ".git", "index"), MAX_INDEX_BYTES);
  const prefix = call.cwd === root ? "" : `${relative(root, call.cwd)}/`;
  const paths = (index && indexedPaths(index)) ?? [];

  const covering = (pathspec: string): Pattern =>
    new Pattern(`${pathspec.replace(EXCLUDING, "").replace(/^\.(\/|$)|\/$/g, "") || "*"}?(/*)`, budget);
  const taken = pathspecs.filter((pathspec) => !EXCLUDING.test(pathspec)).map(covering);
  const left = pathspecs.filter((pathspec) => EXCLUDING.test(pathspec)).map(covering);
  return paths
    .flatMap((path) => (path.startsWith(prefix) ? [path.slice(prefix.length)] : []))
    .slice(0, MAX_MATCHED)
    .filter((path) => taken.length === 0 || taken.some((pattern) => pattern.matches(path)))
    .filter((path) => !left.some((pattern) => pattern.matches(path)));
}
