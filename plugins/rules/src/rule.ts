import { type Globs, hasLiterals } from "./globs.ts";
import type { Document } from "./parse-document.ts";

/** The exported options. Programs may switch over `sources`, so its union never grows. */
export interface RulesOptions {
  rules: { name: string; paths: string | string[]; content?: string | undefined; file?: string | undefined }[];
  sources: ("claude" | "cursor" | "copilot" | "kiro" | "agents-md")[];
}

/** A kind of rule file. */
export type Source =
  RulesOptions["sources"][number] | "claude-md" | "gemini-md" | "qwen-md" | "cline" | "windsurf" | "roo" | "continue";

/** The options as a config may give them, with every source. */
export interface Options extends Omit<RulesOptions, "sources"> {
  sources: Source[];
}

export interface Rule {
  id: string;
  name: string;
  /** The name of the file or folder that it comes from, such as `AGENTS.md` or `.cursor/rules`; or `config`. */
  origin: string;
  /** The directory that the rule belongs to, with a trailing slash; empty for the root. It covers nothing outside. */
  base: string;
  /** `never` is for a rule that its own tool attaches only on request. */
  scope: "always" | "never" | Globs;
  document: Document;
  /** The file that holds the text, relative to the root, and its absolute path with links resolved. */
  file?: string;
  realPath?: string;
  /** Whether the files that it imports are sent with it. */
  imports?: boolean;
}

/** Whether the rule holds for the whole project, whatever file is touched. */
export function isStanding(rule: Rule): boolean {
  return rule.scope === "always" && rule.base === "";
}

/** A quick look, which is true of every path that the rule covers and of few others. */
export function mayCover({ base, scope }: Rule, path: string): boolean {
  if (scope === "never" || !path.startsWith(base)) return false;
  return scope === "always" || scope.include.some((glob) => hasLiterals(glob, path.normalize()));
}

/** The root and each directory on the way to one of `paths`, outermost first. A dependency's rules are not ours. */
export function listBases(paths: string[]): string[] {
  const bases = new Set([""]);
  for (const path of paths) {
    let base = "";
    for (const name of path.split("/").slice(0, -1)) {
      if (name === "node_modules") break;
      base += `${name}/`;
      bases.add(base);
    }
  }
  return [...bases];
}
