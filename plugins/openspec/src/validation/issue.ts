export interface Issue {
  level: "ERROR" | "WARNING" | "INFO";
  /** As OpenSpec gives it: a file of the change, a part of the spec, or `file` for the whole. */
  path: string;
  /** Given where OpenSpec gives one. */
  line?: number;
  message: string;
  /** The line to show a reader where OpenSpec's JSON has none. */
  near?: number;
}

export function isError(issue: Issue): boolean {
  return issue.level === "ERROR";
}

/** Under `strict`, a warning fails too. */
export function failures(issues: Issue[], strict: boolean): Issue[] {
  return issues.filter((issue) => isError(issue) || (strict && issue.level === "WARNING"));
}

export function describeIssue({ line, near, message }: Issue): string {
  const number = line ?? near;
  return number ? `line ${number}: ${message}` : message;
}

/** The items whose key an earlier item has too. */
export function repeats<T>(items: T[], keyOf: (item: T) => string): Set<T> {
  const seen = new Set<string>();
  return new Set(items.filter((item) => seen.size === seen.add(keyOf(item)).size));
}
