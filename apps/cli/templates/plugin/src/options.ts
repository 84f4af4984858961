import * as z from "zod";

export const schema = z.strictObject({
  paths: z.array(z.string()).default(["migrations"]).describe("The frozen files and directories, from the root."),
  reason: z.string().default("They have been released.").describe("What the agent is told about why."),
});

export type Options = z.output<typeof schema>;
