import * as z from "zod";
import { findMatchProblem } from "./match-syntax.ts";

const command = z.string().superRefine((text, context) => {
  const message = findMatchProblem(text);
  if (message) context.addIssue({ code: "custom", message });
});

const text = z.string().trim().min(1, "The text cannot be empty.").max(4000);

const rule = z
  .strictObject({
    match: z
      .union([command, z.array(command).min(1, "List at least one command.")], {
        error: 'Expected a command such as "git push --force", or a list of commands.',
      })
      .describe("A program and some of its arguments, or a list of such commands."),
    decision: z.enum(["ask", "deny"]).optional().describe("`ask` (the default) lets the user decide; `deny` refuses."),
    reason: text.optional().describe("Told to the agent with a stop, such as what to do instead."),
    remind: text.optional().describe("Sent when the command is first used, which is not stopped."),
  })
  .refine(({ remind, decision, reason }) => remind === undefined || (decision ?? reason) === undefined, {
    path: ["remind"],
    error: "A rule either reminds or stops. Write two rules to do both.",
  });

export const schema = z.strictObject({
  presets: z
    .array(z.enum(["destructive"]))
    .default([])
    .describe(
      "Built-in sets of rules. The only one is `destructive`, which asks before a command that would lose work.",
    ),
  rules: z
    .array(rule)
    .default([])
    .describe(
      "Your own rules. `{ match, decision, reason }` stops a command, and `{ match, remind }` sends a reminder.",
    ),
});
