import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FullContext, InstructionLoader } from "@cuecard/core";
import { isWithin } from "@cuecard/files";
import { FILE_FORMATS } from "./formats.ts";
import { parseGlobs } from "./globs.ts";
import { readLoaders } from "./host-loaders.ts";
import { followImports } from "./imports.ts";
import { covers, selects } from "./match-globs.ts";
import type { ProjectFiles } from "./project-files.ts";
import { listBases, type Rule } from "./rule.ts";
import { getStartDirectory } from "./start-directory.ts";
import type { Touch } from "./touches.ts";

/** What the host chooses from. */
interface Candidates {
  files: ProjectFiles;
  /** The rules of every directory on the way to a touched file. */
  rules: Rule[];
  /** Where the host was started, as a rule's `base`. */
  start: string;
}

/** The files that the host itself puts into the context at its start, and those that it adds for `touches`. */
export function findHostLoads(
  context: FullContext<unknown>,
  files: ProjectFiles,
  rules: Rule[],
  touches: Touch[],
): { atStart: Rule[]; now: Rule[] } {
  const start = getStartDirectory(context);
  const candidates = { files, rules, start };
  const loaders = readLoaders(context).filter((loader) => !isDisplacedEverywhere(loader, candidates));
  return {
    atStart: loaders.flatMap((loader) => loadAtStart(loader, candidates)),
    now: loaders.flatMap((loader) => loadOnTouch(loader, candidates, touches)),
  };
}

function loadAtStart(loader: InstructionLoader, candidates: Candidates): Rule[] {
  if (!loader.on.includes("start")) return [];
  const bases = loader.startDirectoryOnly ? [candidates.start] : listBases([candidates.start]);
  const found = bases.flatMap((base) => findInDirectory(loader, candidates, base));
  const loaded = found.filter((rule) => !isHeldBack(loader, rule));
  return expand(loader, candidates, loaded);
}

function loadOnTouch(loader: InstructionLoader, candidates: Candidates, touches: Touch[]): Rule[] {
  const { start } = candidates;
  const noticed = touches.filter(({ path, how }) => how && loader.on.includes(how) && path.startsWith(start));
  if (noticed.length === 0) return [];
  const paths = noticed.map(({ path }) => path);
  const found = listBases(paths).flatMap((base) => findInDirectory(loader, candidates, base));
  const loaded = found.filter((rule) =>
    isHeldBack(loader, rule) ? paths.some((path) => covers(rule, path)) : !start.startsWith(rule.base),
  );
  return expand(loader, candidates, loaded);
}

/** Whether the host waits until a file that the rule covers is touched. */
function isHeldBack(loader: InstructionLoader, { scope, document }: Rule): boolean {
  if (!loader.scoped || scope === "always" || document.frontMatter !== "first") return false;
  return scope === "never" || !scope.matchesEverything;
}

function findInDirectory(loader: InstructionLoader, candidates: Candidates, base: string): Rule[] {
  const { files } = candidates;
  if (loader.unless?.some((path) => readExactly(files, base, path))) return [];
  const found = loader.files.flatMap((path) =>
    /[*?{]/.test(path) ? matchRules(candidates, base, path) : (readExactly(files, base, path) ?? []),
  );
  return loader.firstOnly ? found.slice(0, 1) : found;
}

function matchRules({ rules }: Candidates, base: string, glob: string): Rule[] {
  const globs = parseGlobs(`./${glob}`);
  return rules.filter((rule) => rule.base === base && rule.file && selects(globs, [rule.file.slice(base.length)]));
}

/** The file under the host's own spelling, so the file system decides whether letter case matters. */
function readExactly(files: ProjectFiles, base: string, path: string): Rule | undefined {
  if (files.find(base, path) === undefined) return undefined;
  const file = base + path;
  const { realPath, document } = files.read(file);
  const origin = FILE_FORMATS.find(({ replacedBy }) => replacedBy === path)?.path ?? path;
  return document && { id: file, name: file, origin, base, scope: "always", file, realPath, document };
}

/** Adds what the files import, and leaves out what the host refuses to follow. */
function expand(loader: InstructionLoader, { files, start }: Candidates, rules: Rule[]): Rule[] {
  const isNear = (path: string): boolean => isWithin(join(files.root, start), path);
  const isFollowed = ({ file = "", realPath = "" }: Rule): boolean =>
    !loader.confines?.includes("links") || start === "" || realPath === join(files.root, file) || isNear(realPath);
  const accepts = loader.confines?.includes("imports") ? isNear : () => true;
  const followed = rules.filter(isFollowed);
  return loader.imports ? followed.flatMap((rule) => followImports(files, rule, accepts)) : followed;
}

function isDisplacedEverywhere({ unless = [] }: InstructionLoader, { files, start }: Candidates): boolean {
  if (listBases([start]).some((base) => unless.some((path) => readExactly(files, base, path)))) return true;
  // Above the project, a path such as `.claude/CLAUDE.md` is the user's own file, which displaces nothing.
  const names = unless.filter((path) => !path.includes("/"));
  for (let directory = files.root; names.length > 0 && dirname(directory) !== directory; ) {
    directory = dirname(directory);
    if (names.some((name) => existsSync(`${directory}/${name}`))) return true;
  }
  return false;
}
