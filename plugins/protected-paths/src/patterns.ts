/** A pattern with its own handling. */
export interface Pattern {
  pattern: string;
  reason?: string | undefined;
  decision?: "ask" | "deny" | undefined;
}

export interface ProtectedPathsOptions {
  paths: (string | { pattern: string; reason?: string | undefined; decision?: "ask" | "deny" | undefined })[];
}

/** The configured patterns in one shape, without comment lines. */
export function patternsOf(options: ProtectedPathsOptions): Pattern[] {
  return options.paths
    .map((entry) => (typeof entry === "string" ? { pattern: entry } : entry))
    .filter(({ pattern }) => !pattern.startsWith("#"));
}

export function isException({ pattern }: Pattern): boolean {
  return pattern.startsWith("!");
}
