import * as z from "zod";

const text = z.string().trim().min(1, "An entry cannot be empty.");

export const schema = z.strictObject({
  allow: z
    .array(text)
    .default([])
    .describe("Commands that may run in plan mode, by their first words, such as `npm test`; or a tool's name."),
  planDirectories: z
    .array(text)
    .default([])
    .describe("Directories where plans may be written, relative to the root, besides the host's own."),
});

export interface PlanModeOptions {
  allow: string[];
  planDirectories: string[];
}
