import type { FrontMatter } from "@cuecard/core";
import type { Source } from "./rule.ts";

/** A file whose whole text holds for the directory that keeps it. */
export interface FileFormat {
  source: Source;
  /** Relative to that directory. */
  path: string;
  /** A file that is read in its place, where there is one. */
  replacedBy?: string;
  /** Whether `@path` in its text stands for that file's text. */
  imports?: boolean;
}

/** A folder of rules, each of which says in its front matter when it applies. */
export interface FolderFormat {
  source: Source;
  folder: string;
  /** How a rule file's name ends, in lower case. */
  endings: string[];
  /** Subfolders that hold something other than rules. */
  skipped?: string[];
  /** `true` for always, `false` for only on request, else the globs as written. */
  appliesTo(fields: FrontMatter["fields"]): boolean | string | string[];
}

type Field = string | string[] | undefined;

const given = (value: Field): Field => (value?.length ? value : undefined);
const word = (value: Field): string => String(value ?? "").toLowerCase();

/** Of several near copies, the first in this order is sent. */
export const FILE_FORMATS: FileFormat[] = [
  { source: "agents-md", path: "AGENTS.md", replacedBy: "AGENTS.override.md" },
  { source: "claude-md", path: "CLAUDE.md", imports: true },
  { source: "claude-md", path: ".claude/CLAUDE.md", imports: true },
  { source: "gemini-md", path: "GEMINI.md", imports: true },
  { source: "qwen-md", path: "QWEN.md", imports: true },
  { source: "copilot", path: ".github/copilot-instructions.md" },
  { source: "cursor", path: ".cursorrules" },
  { source: "cline", path: ".clinerules" },
  { source: "windsurf", path: ".windsurfrules" },
  { source: "roo", path: ".roorules" },
  { source: "continue", path: ".continuerules" },
];

export const FOLDER_FORMATS: FolderFormat[] = [
  {
    source: "claude",
    folder: ".claude/rules",
    endings: [".md"],
    appliesTo: (fields) => given(fields.paths) ?? true,
  },
  {
    source: "cursor",
    folder: ".cursor/rules",
    endings: [".mdc", ".md"],
    appliesTo: (fields) => word(fields.alwaysapply) === "true" || (given(fields.globs) ?? false),
  },
  {
    source: "copilot",
    folder: ".github/instructions",
    endings: [".instructions.md"],
    appliesTo: (fields) => !/(coding|cloud)-agent/.test(word(fields.excludeagent)) && (given(fields.applyto) ?? false),
  },
  {
    source: "kiro",
    folder: ".kiro/steering",
    endings: [".md"],
    appliesTo(fields) {
      const inclusion = word(fields.inclusion);
      if (inclusion === "always" || inclusion === "manual" || inclusion === "auto") return inclusion === "always";
      // Under any other word, such as `conditional`, a pattern shows what was meant.
      return given(fields.filematchpattern) ?? (inclusion === "" || []);
    },
  },
  {
    source: "cline",
    folder: ".clinerules",
    endings: [".md", ".txt"],
    skipped: ["workflows", "hooks", "skills"],
    // An empty list turns the rule off.
    appliesTo: (fields) => given(fields.paths) ?? !Array.isArray(fields.paths),
  },
  {
    source: "windsurf",
    folder: ".windsurf/rules",
    endings: [".md"],
    appliesTo(fields) {
      const trigger = word(fields.trigger);
      if (trigger === "") return given(fields.globs) ?? true;
      return trigger === "glob" ? (fields.globs ?? []) : trigger === "always_on";
    },
  },
  {
    source: "roo",
    folder: ".roo/rules",
    endings: [".md", ".txt"],
    appliesTo: () => true,
  },
  {
    source: "continue",
    folder: ".continue/rules",
    endings: [".md"],
    appliesTo(fields) {
      const always = word(fields.alwaysapply);
      // A rule with a `regex` and no globs depends on files' content, which is not looked at.
      return always === "true" || (given(fields.globs) ?? (always !== "false" && !given(fields.regex)));
    },
  },
];
