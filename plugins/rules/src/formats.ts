import type { FrontMatter } from "@cuecard/core";
import type { Source } from "./rule.ts";

export interface Format {
  source: Source;
  folder: string;
  /** How a rule file's name ends, in lower case. */
  endings: string[];
  /** `true` for always, `false` for only on request, else the globs as written. */
  appliesTo(fields: FrontMatter["fields"]): boolean | string | string[];
}

const given = (value: string | string[] | undefined): string | string[] | undefined =>
  value?.length ? value : undefined;
const word = (value: string | string[] | undefined): string => String(value ?? "").toLowerCase();

export const FORMATS: Format[] = [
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
];
