import * as z from "zod";

const glob = z.string().trim().min(1, "A glob cannot be empty.");

const rule = z
  .strictObject({
    name: z.string().trim().min(1).describe("The heading."),
    paths: z
      .union([glob, z.array(glob).min(1)], { error: 'Expected a quoted glob such as "db/**", or a list of them.' })
      .describe("The files that the rule covers."),
    content: z.string().trim().min(1).optional().describe("The rule's text."),
    file: z.string().trim().min(1).optional().describe("A file that holds the text, relative to the root."),
  })
  .refine((entry) => (entry.content === undefined) !== (entry.file === undefined), {
    error: "A rule needs either content or file, and not both.",
  });

const SOURCES = [
  "claude",
  "cursor",
  "copilot",
  "kiro",
  "agents-md",
  "claude-md",
  "gemini-md",
  "qwen-md",
  "cline",
  "windsurf",
  "roo",
  "continue",
] as const;

export const schema = z.strictObject({
  rules: z
    .array(rule)
    .refine((rules) => new Set(rules.map(({ name }) => name)).size === rules.length, {
      error: "Two rules have the same name: rename one.",
    })
    .default([])
    .describe(
      "Rules of your own. Each is `{ name, paths, content }`, or `{ name, paths, file }` to keep the text in a file.",
    ),
  sources: z
    .array(z.enum(SOURCES))
    .default([...SOURCES])
    .describe(
      "Whose files to read. `agents-md`, `claude-md`, `gemini-md` and `qwen-md` are AGENTS.md, CLAUDE.md, GEMINI.md and QWEN.md. `claude`, `cursor`, `copilot`, `kiro`, `cline`, `windsurf`, `roo` and `continue` are those tools' rule files.",
    ),
});
