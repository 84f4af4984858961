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
    .describe(
      "How much the agent is sent. `off` sends nothing, and `advisory` sends the project's outline. `strong` adds the files and directories that fit each prompt. `strict` also refuses an edit until the agent has seen that directory's pair.",
    ),
  pairs: z
    .enum(["named", "touched"])
    .default("named")
    .describe(
      "When a directory's pair is sent. `named` sends a shortened pair when a prompt names the directory. `touched` sends the whole pair, and also at the first read, search or edit there.",
    ),
  location: z
    .enum(["state", "tree"])
    .default("state")
    .describe(
      "Where the pairs are written. `state` puts them under `.cuecard/map/`, and `tree` puts them beside the code, for you to commit.",
    ),
  preload: z
    .int()
    .min(0)
    .default(0)
    .describe("How many levels of directories below the root have their pairs sent without being named."),
  exclude: z.array(z.string()).default([]).describe("Paths to leave out of the map, in .gitignore syntax."),
});
