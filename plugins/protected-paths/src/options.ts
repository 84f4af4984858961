import * as z from "zod";

const pattern = z
  .string()
  .trim()
  .min(1, "A pattern cannot be empty.")
  .max(1000)
  .regex(/^[^\r\n]*$/, "A pattern is one line: give each its own list item.");

const entry = z.union(
  [
    pattern,
    z.strictObject({
      pattern: pattern.describe("In .gitignore syntax."),
      reason: z.string().optional().describe("Told to the agent, such as what to do instead."),
      decision: z
        .enum(["ask", "deny"])
        .optional()
        .describe("`ask` (the default) lets the user decide; `deny` refuses."),
      read: z
        .enum(["ask", "deny"])
        .optional()
        .describe("Also stops what would bring the content to the model or into a commit."),
      untrackedOnly: z.boolean().optional().describe("Leaves alone the files that git tracks."),
    }),
  ],
  {
    error:
      'Expected a quoted pattern such as "vault/**", or { pattern, reason, decision: ask | deny, read: ask | deny }.',
  },
);

export const schema = z.strictObject({
  paths: z
    .array(entry)
    .default([".env*", "!.env.example"])
    .describe(
      "The paths to protect, in .gitignore syntax. An entry is a pattern, or a map with `pattern` and other keys.",
    ),
  generated: z.boolean().default(false).describe("Stops hand edits of lock files and generated files."),
});
