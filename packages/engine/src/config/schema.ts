import * as z from "zod";
import { DEFAULT_BUDGET } from "./compiled-config.ts";

const count = z.number().int().positive();

export const budgetSchema = z.strictObject({
  percent: z
    .number()
    .positive()
    .max(100)
    .default(DEFAULT_BUDGET.percent)
    .describe("The percentage of the context window that cuecard's blocks may fill."),
  maxTokens: count
    .default(DEFAULT_BUDGET.maxTokens)
    .describe("The most tokens that the blocks may take, however large the window is."),
  window: count
    .default(DEFAULT_BUDGET.window)
    .describe("The size of the context window in tokens, for a host that does not report it."),
});

export const blockSchema = z
  .strictObject({
    name: z.string().trim().min(1).describe("The block's heading. No two blocks may have the same name."),
    content: z.string().optional().describe("The block's text. Give either this or `file`."),
    file: z
      .string()
      .min(1)
      .optional()
      .describe("A file of up to 1 MB that holds the text. The path is relative to the config file."),
    brief: z.string().optional().describe("One line to send in place of the text when that does not fit."),
    priority: z
      .enum(["pinned", "normal", "low"])
      .optional()
      .describe(
        "Which blocks go first when room is short: `pinned` ones, then `normal` ones (the default), then `low` ones.",
      ),
    audience: z
      .enum(["agents", "main", "user"])
      .optional()
      .describe(
        "Who gets the block. `agents` (the default) is the main agent and its subagents, and `main` is the main agent alone. With `user` it is shown to you and never sent to the model.",
      ),
  })
  .refine((block) => (block.content === undefined) !== (block.file === undefined), {
    message: "A block needs either content or file, and not both",
  });

const argumentNames = z.union([z.string().min(1), z.array(z.string().min(1))]);

export const toolSchema = z.union(
  [
    z.string().min(1),
    z.strictObject({
      reads: argumentNames.optional(),
      writes: argumentNames.optional(),
      command: z.string().min(1).optional(),
    }),
  ],
  { error: "Expected the name of the argument that holds the path, or reads, writes or command" },
);

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).default(1).describe("The version of the config's format."),
  extends: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("Other config files, or installed packages that hold one, on which this config builds."),
  enabled: z.boolean().default(true).describe("With `false`, hooks print nothing, load nothing and write nothing."),
  resident: z
    .boolean()
    .default(true)
    .describe(
      "Keeps a cuecard process running beside each host, which makes hooks faster. With `false`, each event starts Node.",
    ),
  hosts: z
    .union([z.array(z.string().min(1)), z.record(z.string(), z.boolean().nullable())], {
      error: "Expected a list of packages or files",
    })
    .nullish()
    .describe("Packages or files that add a host to the built-in ones."),
  budget: budgetSchema.nullish().describe("How much of the context cuecard may fill."),
  plugins: z
    .record(
      z.string(),
      z.union([z.null(), z.boolean(), z.record(z.string(), z.unknown())], {
        error: "Expected the plugin's options as keys and values, no value, or false",
      }),
      { error: "Expected one `name:` for each plugin" },
    )
    .nullish()
    .describe(
      "The plugins that are on, each with its options. A key is a built-in plugin's name, a package or a file.",
    ),
  tools: z
    .record(z.string(), toolSchema)
    .nullish()
    .describe("Tools that cuecard does not know, each with the arguments that hold its paths."),
  blocks: z.array(blockSchema).nullish().describe("Blocks of your own, sent to every conversation."),
});
