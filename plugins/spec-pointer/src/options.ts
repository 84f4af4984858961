import * as z from "zod";

const text = z.string().trim().min(1);
const insideProject = text.refine((path) => !/^([a-z]:)?[/\\]|(^|[/\\])\.\.([/\\]|$)/i.test(path), {
  error: "Expected a folder inside the project, such as docs/adr.",
});

export const schema = z.strictObject({
  gate: z
    .enum(["once", "per-spec", "off"])
    .default("once")
    .describe("How often a read of governed code is refused: once a conversation, once for each spec, or never."),
  stop: z
    .enum(["warn", "block", "off"])
    .default("warn")
    .describe("When governed code was changed and its spec never opened: tell the user, or send the agent back."),
  roots: z
    .array(insideProject)
    .default([])
    .describe("Folders in which each Markdown file is a spec, such as those of ADRs and RFCs."),
  owners: z
    .record(text, z.union([text, z.array(text)], { error: "Expected a spec's id, or a list of ids." }))
    .default({})
    .describe("Claims made for specs that make none: a path, directory or pattern, with the id or ids that govern it."),
  infer: z.boolean().default(true).describe("Work out which files a spec covers when it claims none."),
  maxOwners: z.int().min(1).default(3).describe("A file that more specs than this claim whole is flagged as a hub."),
  uncovered: z.boolean().default(false).describe("Also note the first edit of a file that no spec governs."),
  base: text
    .optional()
    .describe("The base branch for `dispatch` and `spec check`. The default is origin's own, else main or master."),
  worktrees: text
    .optional()
    .describe("Where `dispatch` makes worktrees, from the main checkout. The default is `../NAME.worktrees`."),
});
