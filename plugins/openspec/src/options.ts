import * as z from "zod";

export const schema = z.strictObject({
  feedback: z
    .enum(["errors", "strict", "off"])
    .default("errors")
    .describe(
      "What the agent is told after it writes a spec or a delta. `errors` reports errors, `strict` reports warnings too, and `off` reports nothing.",
    ),
});

export interface OpenspecOptions {
  feedback: "errors" | "strict" | "off";
}
