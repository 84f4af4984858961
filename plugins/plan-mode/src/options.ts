import * as z from "zod";

const text = z.string().trim().min(1, "An entry cannot be empty.");

export const schema = z.strictObject({
  allow: z
    .array(text)
    .default([])
    .describe(
      "What may run in plan mode. An entry is the first words of a command, such as `npm test`, or a tool's name.",
    ),
  planDirectories: z
    .array(text)
    .default([])
    .describe("Directories in which the agent may write plans, besides the host's own. They are relative to the root."),
});

export interface PlanModeOptions {
  allow: string[];
  planDirectories: string[];
}
