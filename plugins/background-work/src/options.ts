import * as z from "zod";

export const schema = z.strictObject({
  limit: z.int().min(1).max(100).default(10).describe("The most running jobs that are named; the rest are counted."),
});

export interface BackgroundWorkOptions {
  limit: number;
}
