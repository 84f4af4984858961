import { readAsMeant } from "./typing-slips.ts";

/** A pattern with its own handling, as the config gives it. */
export interface PatternOptions {
  pattern: string;
  reason?: string | undefined;
  /** At a write. The default is `ask`. */
  decision?: "ask" | "deny" | undefined;
  /** When the content would reach the model or a commit. By default that passes. */
  read?: "ask" | "deny" | undefined;
  /** Whether the files that git tracks are left alone. */
  untrackedOnly?: boolean | undefined;
}

export interface ProtectedPathsOptions {
  paths: (string | PatternOptions)[];
  generated?: boolean | undefined;
}

export interface Pattern extends PatternOptions {
  /** Whether it comes from `cuecard protect`, and not from the config. */
  isAdded?: boolean;
}

/** The configured patterns in one shape and as they were meant, without comment lines. */
export function listPatterns(options: ProtectedPathsOptions, root: string): Pattern[] {
  return options.paths
    .map((entry) => (typeof entry === "string" ? { pattern: entry } : entry))
    .filter(({ pattern }) => !pattern.startsWith("#"))
    .flatMap((entry) => readAsMeant(entry.pattern, root).map((pattern) => ({ ...entry, pattern })));
}

export function isException({ pattern }: Pattern): boolean {
  return pattern.startsWith("!");
}

/** Globs that cover at least the files whose reads are guarded. Exceptions are left out, so they err towards a stop. */
export function listSecretGlobs(options: ProtectedPathsOptions): string[] {
  const secrets = listPatterns(options, ".").filter((entry) => entry.read && !isException(entry));
  return secrets.flatMap(({ pattern }) => {
    const name = pattern.trim().replace(/\/$/, "");
    const glob = name.includes("/") ? name.replace(/^\.?\//, "") : `**/${name}`;
    return glob === "" ? [] : [glob, `${glob}/**`];
  });
}
