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
    }),
  ],
  { error: 'Expected a quoted pattern such as "vault/**", or { pattern, reason, decision: ask | deny }.' },
);

export const schema = z.strictObject({
  paths: z
    .array(entry)
    .default([".env*", "!.env.example"])
    .describe("Patterns in .gitignore syntax. Each is a string, or `{ pattern, reason, decision }`."),
});
