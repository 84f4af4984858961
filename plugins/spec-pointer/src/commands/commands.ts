import type { FullCommand } from "@cuecard/core";
import { DISPATCH_COMMAND } from "@cuecard/files";
import type { SpecPointerOptions } from "../settings.ts";
import { checkSpecs } from "./check.ts";
import { dispatchWithSpecs } from "./dispatch.ts";
import { specOf, specPath } from "./look-up.ts";

const optional = (value: unknown): string | undefined => (value === undefined ? undefined : String(value));

export const commands: FullCommand<SpecPointerOptions>[] = [
  {
    path: ["spec", "of"],
    description: "Name the specs that govern each file.",
    arguments: [
      {
        name: "files",
        placeholder: "FILE",
        description: "Paths, which need not exist yet.",
        many: true,
        required: true,
      },
    ],
    examples: [["Before changing a file", "cuecard spec of src/pay/refund.ts"]],
    access: "tool",
    effect: "none",
    empty: { files: [] },
    run: ({ files = [] }, context) => specOf([files].flat().map(String), context),
  },
  {
    path: ["spec", "path"],
    description: "Give the path of the spec with this id.",
    arguments: [{ name: "id", description: "The spec's id, with or without [[brackets]].", required: true }],
    examples: [["Open a spec", 'less "$(cuecard spec path billing)"']],
    access: "cli",
    effect: "none",
    empty: { specs: [] },
    run: ({ id }, context) => specPath(String(id), context),
  },
  {
    path: ["spec", "find"],
    description: "Rank the project's specs for a question about behaviour, and give their paths.",
    arguments: [
      { name: "question", description: "In English or Chinese.", required: true },
      {
        name: "limit",
        placeholder: "N",
        description: "The most specs to list. The default is 5.",
        type: "number",
        flag: true,
      },
    ],
    examples: [["Ask in plain words", 'cuecard spec find "how long can a customer ask for a refund?"']],
    access: "tool",
    effect: "none",
    toolName: "spec_find",
    empty: { specs: [] },
    run: async ({ question, limit = 5 }, context) =>
      (await import("./find.ts")).specFind(String(question), Number(limit), context),
  },
  {
    path: ["spec", "suggest"],
    description: "List the inferred claims in the form of `owners`, for review.",
    arguments: [
      { name: "write", description: "Add them to the config, and change nothing else in it.", type: "boolean" },
    ],
    examples: [
      ["See them", "cuecard spec suggest"],
      ["Make them real claims", "cuecard spec suggest --write"],
    ],
    access: "cli",
    effect: "changes",
    empty: { owners: {}, written: null },
    run: async ({ write }, context) => (await import("./suggest.ts")).suggestOwners(write === true, context),
  },
  {
    path: ["spec", "check"],
    description: "Report claimed code that changed without its spec, and faulty claims and links.",
    arguments: [
      {
        name: "base",
        placeholder: "REF",
        description: "The revision to compare with. The default is the base branch.",
        flag: true,
      },
      { name: "strict", description: "Fail when governed code changed without its spec.", type: "boolean" },
    ],
    examples: [["In CI", "cuecard spec check --base origin/main --strict"]],
    access: "cli",
    effect: "none",
    run: ({ base, strict }, context) => checkSpecs({ base: optional(base), strict: strict === true }, context),
  },
  { ...DISPATCH_COMMAND, run: dispatchWithSpecs },
];
