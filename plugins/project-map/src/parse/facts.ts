/** Something that a file defines. */
export interface Definition {
  name: string;
  /** The declaration up to its body, on one line. Never a variable's value. */
  signature: string;
  line: number;
  endLine: number;
  /** The class, or other type, that it is a member of. */
  owner?: string;
  /** Set where the language keeps it from other files. */
  hidden?: true;
}

export type SkipReason =
  "binary" | "excluded" | "generated" | "large" | "minified" | "secret" | "submodule" | "symlink" | "unreadable";

/** What tells whether a file has changed since it was read. */
export interface Fingerprint {
  stamp: string;
  /** Of the decoded text. Left out for a file that was not opened. */
  hash?: string;
}

/** What a file imports: paths in the project (files, or directories where those are the unit), and outside packages. */
export interface Dependencies {
  inside: string[];
  outside: string[];
}

/** All that the map knows of one file, kept until the file changes. */
export interface FileFacts extends Fingerprint {
  path: string;
  skipped?: SkipReason;
  /** Set where a `!` pattern in `exclude` keeps it from being skipped. */
  isIncluded?: true;
  hasSyntaxErrors?: true;
  purpose?: string;
  /** For a package.json: the name that other packages import. */
  packageName?: string;
  definitions?: Definition[];
  /** What it imports, with slashes between the parts. A relative import starts with a dot. */
  imports?: string[];
  /** The identifiers in it, packed by `packMentions`. */
  mentions?: string;
  /** A hash of what a pair can say about the file, so an edit inside a function leaves it alone. */
  outlineHash?: string;
  /** Where the imports lead. It is worked out again when files come or go. */
  dependencies?: Dependencies;
  /** How much other files refer to each of the `definitions`, and to the file. They change as those files do. */
  references?: number[];
  score?: number;
}
