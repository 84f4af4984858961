import * as z from "zod";

const text = z.string().trim().min(1);
const insideProject = text.refine((path) => !/^([a-z]:)?[/\\]|(^|[/\\])\.\.([/\\]|$)/i.test(path), {
  error: "Expected a folder inside the project, such as docs/adr.",
});

export const schema = z.strictObject({
  gate: z
    .enum(["once", "per-spec", "off"])
    .default("once")
    .describe(
      "How often a read of claimed code is refused, so that the agent learns of its spec. `once` is once in a conversation, `per-spec` is once for each spec, and `off` is never.",
    ),
  stop: z
    .enum(["warn", "block", "off"])
    .default("warn")
    .describe(
      "What happens when the agent ends its turn after changing claimed code without opening its spec. `warn` tells you, `block` sends the agent back, and `off` does nothing.",
    ),
  roots: z
    .array(insideProject)
    .default([])
    .describe("Folders in which each Markdown file is a spec, such as those of ADRs and RFCs."),
  owners: z
    .record(text, z.union([text, z.array(text)], { error: "Expected a spec's id, or a list of ids." }))
    .default({})
    .describe(
      "Claims that you make in the config. Each key is a file, a directory or a pattern, and its value is a spec's id or a list of ids.",
    ),
  infer: z.boolean().default(true).describe("Works out which files a spec covers when it claims none."),
  maxOwners: z
    .int()
    .min(1)
    .default(3)
    .describe("How many specs may claim the whole of one file. A file with more is reported."),
  uncovered: z
    .boolean()
    .default(false)
    .describe("Also tells the agent when it first edits a file that no spec governs."),
  base: text
    .optional()
    .describe(
      "The base branch for `dispatch` and `spec check`. By default it is origin's default branch, or else main or master.",
    ),
  worktrees: text
    .optional()
    .describe(
      "The folder in which `dispatch` makes worktrees, relative to the main checkout. The default is `../NAME.worktrees`.",
    ),
});
