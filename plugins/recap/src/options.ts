import * as z from "zod";

export const schema = z.strictObject({
  tokens: z.int().min(100).max(50_000).default(1500).describe("The most tokens that a recap may take."),
  keepDays: z
    .number()
    .positive()
    .default(30)
    .describe("How many days a conversation's record is kept after its last change."),
});

export interface RecapOptions {
  tokens: number;
  keepDays: number;
}
