import * as z from "zod";

export interface ProjectMapOptions {
  mode: "off" | "advisory" | "strong" | "strict";
  /** The default is `named`. */
  pairs?: "named" | "touched";
  location: "state" | "tree";
  preload: number;
  exclude: string[];
}

export const schema: z.ZodType<ProjectMapOptions> = z.strictObject({
  mode: z
    .enum(["off", "advisory", "strong", "strict"])
    .default("strong")
    .describe("How much of the map the agent is sent."),
  pairs: z
    .enum(["named", "touched"])
    .default("named")
    .describe("When a directory's pair is sent: cut short when a prompt names it, or whole at each first touch too."),
  location: z
    .enum(["state", "tree"])
    .default("state")
    .describe("Where pairs are written: under `.cuecard/map/`, or beside the code, to commit."),
  preload: z.int().min(0).default(0).describe("How many levels of directories below the root are sent unasked."),
  exclude: z.array(z.string()).default([]).describe("Paths to leave out of the map, in .gitignore syntax."),
});
