import * as z from "zod";

export const schema = z.strictObject({
  limit: z
    .int()
    .min(1)
    .max(100)
    .default(10)
    .describe("How many running jobs the block lists. Any others are only counted."),
});

export interface BackgroundWorkOptions {
  limit: number;
}
