import { posix } from "node:path";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const SOURCE_ENDINGS =
  words(`astro bash c cc cjs clj cpp cs css cts cxx dart erl ex exs fs gd go graphql groovy h hpp hs
  html java jl js jsx kt kts less lua m mjs ml mm mts php pl prisma proto ps1 py r razor rb rs sass scala scss sh sol sql
  svelte swift tf ts tsx vue xaml zig`);

/** Names that so many files and directories have that they tell none apart. */
const COMMON_NAMES = words(`api app application apps backend base bin client cmd common component components config
  constants controller controllers core docs domain dto e2e error errors feature features frontend helper helpers hooks
  index init integration internal java kotlin layout lib loading main mod model models module modules packages page
  pageserver pages pkg public repositories repository resources route routes scripts server service services shared source
  spec specs src test tests types ui unit util utils views web`);

const NOT_OWN_CODE = /(^|\/)(node_modules|vendor|dist|third_party|__pycache__|\.(?!github\/workflows\/)[^/]+)(\/|$)/;
const HOUSEKEEPING =
  /^(readme|changelog|license|agents|claude|gemini|contributing|cuecard|tsconfig)\b|[.-]lock\b|^(package\.json|pyproject\.toml|cargo\.toml|go\.(mod|sum)|pom\.xml|build\.gradle.*|gemfile|requirements\.txt)$/;

export function isSourceFile(path: string): boolean {
  return SOURCE_ENDINGS.has(posix.extname(path).slice(1).toLowerCase());
}

/** False for others' code, and for files that nearly every piece of work touches, such as a manifest. */
export function canHaveSpec(path: string): boolean {
  if (NOT_OWN_CODE.test(path)) return false;
  return isSourceFile(path) || !HOUSEKEEPING.test(posix.basename(path).toLowerCase());
}

export function isCommonName(name: string): boolean {
  return COMMON_NAMES.has(name);
}

export function withoutEnding(path: string): string {
  return path.slice(0, path.length - posix.extname(path).length);
}

/** One spelling for `PayService`, `pay_service` and `pay-service`. */
export function squash(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** The file's name without its ending, and without what marks it as a test. */
export function findSubject(path: string): string {
  const name = withoutEnding(posix.basename(path));
  return name.replace(/^test[_-]|[._-](test|spec|stories)$|(?<=[a-z\d])(Tests?|Spec|IT)$/, "");
}
