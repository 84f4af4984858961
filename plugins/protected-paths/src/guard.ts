import { existsSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { type Action, oneLine, type ProjectContext, type Verdict } from "@cuecard/core";
import { createMatcher } from "./matcher.ts";
import { ownFiles } from "./own-files.ts";
import { isWithin } from "./paths.ts";
import { type Pattern, type ProtectedPathsOptions, patternsOf } from "./patterns.ts";
import { findProtected, TOO_MANY_FILES } from "./tree-search.ts";
import { judgeUnlistedWrites } from "./unlisted-writes.ts";

const MAX_NAMED = 3;

/** A protected path that an action touches. With no pattern it is one of cuecard's own files. */
interface Hit {
  path: string;
  pattern?: Pattern;
}

export function judge(action: Action, context: ProjectContext<ProtectedPathsOptions>): Verdict | undefined {
  const { root } = context;
  const patterns = patternsOf(context.options);
  const match = createMatcher(patterns);
  const own = ownFiles(context);

  const hitsOn = (path: string): Hit[] => {
    const absolute = resolve(root, path);
    const pattern = match(path) ?? directoryPattern(path, absolute);
    if (pattern) return [{ path, pattern }];
    return own.some((file) => isWithin(absolute, file)) ? [{ path }] : [];
  };

  const directoryPattern = (path: string, absolute: string): Pattern | undefined => {
    const pattern = match(`${path}/`);
    return pattern && mayBeDirectory(absolute, action.command !== undefined && action.writes.includes(path))
      ? pattern
      : undefined;
  };

  const unsearched: string[] = [];
  const hitsInside = (tree: string): Hit[] => {
    const absolute = resolve(root, tree);
    const found = findProtected(absolute, root, patterns, match);
    if (found === TOO_MANY_FILES) unsearched.push(tree);
    const ownInside = own.filter((file) => isWithin(file, absolute) && existsSync(file));
    const shown = (file: string): string => (isWithin(file, root) ? relative(root, file).replaceAll("\\", "/") : file);
    return [...(typeof found === "string" ? [found] : []), ...ownInside.map(shown)].flatMap(hitsOn);
  };

  const written = [...action.writes.flatMap(hitsOn), ...(action.trees ?? []).flatMap(hitsInside)];
  const named = (action.mentions ?? []).flatMap(hitsOn);
  const hits = [...new Map([...written, ...named].map((hit) => [hit.path, hit])).values()];
  if (hits.length === 0) return judgeUnlistedWrites(action, unsearched, root, patterns);
  // Only the first few are named, and the user's own patterns say more.
  hits.sort((one, other) => Number(!one.pattern) - Number(!other.pattern));

  const denied = hits.filter((hit) => hit.pattern?.decision === "deny");
  const doubt = written.length === 0 ? " The command names it, and cuecard cannot tell that it only reads." : "";
  if (denied.length > 0) return { decision: "deny", reason: `${describe(denied)}${doubt} It may not be changed.` };
  const reason = `${describe(hits)}${doubt} Changing it is the user's decision.`;
  return { decision: "ask", reason, paths: hits.map((hit) => hit.path) };
}

// A file tool writes only files; a command may be about to make the directory.
function mayBeDirectory(path: string, byShell: boolean): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? byShell;
  } catch {
    return false;
  }
}

function describe(hits: Hit[]): string {
  // A directory that is named stands for what it holds.
  const paths = new Set(hits.map(({ path }) => path));
  const isInside = (path: string): boolean =>
    dirname(path) !== path && (paths.has(dirname(path)) || isInside(dirname(path)));
  const outermost = hits.filter(({ path }) => !isInside(path));
  const sentences = outermost.slice(0, MAX_NAMED).map(({ path, pattern }) => {
    const name = oneLine(path, 200);
    return pattern
      ? `${name} is protected by the pattern ${oneLine(pattern.pattern)}.`
      : `${name} is protected: cuecard's guards depend on it.`;
  });
  const more = outermost.length - MAX_NAMED;
  if (more > 0) sentences.push(`So ${more === 1 ? "is" : "are"} ${more} more.`);
  const reasons = new Set(hits.flatMap(({ pattern }) => (pattern?.reason ? [asSentence(pattern.reason)] : [])));
  return [...sentences, ...reasons].join(" ");
}

function asSentence(text: string): string {
  return oneLine(text).replace(/(?<=[\p{L}\p{N}])$/u, ".");
}
