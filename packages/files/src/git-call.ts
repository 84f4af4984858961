import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { type GitOptions, runGitSync } from "./git.ts";

/** A git command line, taken apart. */
export interface GitCall {
  subcommand: string;
  /** The words between `git` and the subcommand. */
  globals: string[];
  /** The words after the subcommand. */
  args: string[];
  /** The words after the subcommand that are neither options nor their values. */
  operands: string[];
  /** How many operands come before `--`; undefined where there is none. */
  beforeDashes: number | undefined;
  /** Whether one of these options is given. As in git, a long one may be cut short. */
  has(...names: string[]): boolean;
  /** The value at each use of one of these options; an empty string where it takes none. */
  values(...names: string[]): string[];
}

const VALUED_GLOBALS = new Set(["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"]);

/** The options that take the next word as their value, by subcommand. */
const VALUED_OPTIONS = new Map([
  ["checkout", "b B orphan conflict pathspec-from-file"],
  ["switch", "c C create force-create orphan conflict"],
  ["restore", "s source conflict pathspec-from-file"],
  ["clean", "e exclude"],
  ["push", "o push-option repo receive-pack exec"],
  ["commit", "m message F file C c author date fixup squash trailer"],
  ["stash", "m message"],
  ["merge", "m F s X"],
  ["update-ref", "m"],
]);

/** Takes apart a `Program`'s `argv`; undefined unless it runs a subcommand of git. */
export function parseGitCall(argv: string[]): GitCall | undefined {
  if (!/(^|[\\/])git(\.exe)?$/i.test(argv[0] ?? "")) return undefined;
  let at = 1;
  while (argv[at]?.startsWith("-")) at += VALUED_GLOBALS.has(argv[at] ?? "") ? 2 : 1;
  const [subcommand, ...args] = argv.slice(at);
  if (subcommand === undefined) return undefined;

  const valued = VALUED_OPTIONS.get(subcommand)?.split(" ") ?? [];
  const options = Object.fromEntries(valued.map((name) => [name, { type: "string" as const }]));
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === "option");
  const dashes = tokens.findIndex((token) => token.kind === "option-terminator");
  const values = (...names: string[]): string[] =>
    given.filter(({ rawName }) => names.some((name) => spells(rawName, name))).map(({ value }) => value ?? "");
  return {
    subcommand,
    globals: argv.slice(1, at),
    args,
    operands: positionals,
    beforeDashes: dashes < 0 ? undefined : tokens.slice(0, dashes).filter(({ kind }) => kind === "positional").length,
    has: (...names) => values(...names).length > 0,
    values,
  };
}

function spells(word: string, option: string): boolean {
  return word === option || (word.length > 2 && option.startsWith(word));
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/**
 * The absolute files and whole directories that a call of `git clean` would delete, by git's own dry run.
 * Undefined where git fails.
 */
export function previewClean(call: GitCall, options: GitOptions): string[] | undefined {
  if (call.has("-n", "--dry-run")) return [];
  const forces = call.values("-f", "--force").map(() => "-f");
  const isForced = forces.length > 0 || call.has("-i", "--interactive") || /requireforce/i.test(call.globals.join());
  if (!isForced && runGitSync(["config", "--bool", "clean.requireForce"], options).stdout.trim() !== "false") return [];

  // Only options that select files are passed on, so that none can undo the dry run.
  const flags = ["-d", "-x", "-X"].filter((flag) => call.has(flag));
  const excludes = call.values("-e", "--exclude").map((pattern) => `--exclude=${pattern}`);
  const args = ["clean", "--dry-run", ...forces, ...flags, ...excludes, "--", ...call.operands];
  const result = runGitSync(args, { ...options, env: { ...options.env, LC_ALL: "C" } });
  if (!result.ok) return undefined;
  const names = Array.from(result.stdout.matchAll(/^Would remove (.+)$/gm), ([, name = ""]) => unquote(name));
  return names.map((name) => resolve(options.cwd, name));
}

/** git puts a name with unusual characters in quotes, with the escapes of C. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const decode = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  return name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, decode);
}
