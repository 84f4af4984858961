import { createProject } from "@cuecard/testkit";
import specPointer from "../src/index.ts";

export const BODY = "A sentence that only the spec holds.";

export const spec = (code, more = "", body = BODY) =>
  `---\ndesc: Money: in and out\ncode:\n${[code]
    .flat()
    .map((claim) => `  - ${claim}\n`)
    .join("")}${more}---\n${body}\n`;

export const BILLING = ".spec/shop/billing/spec.md";
export const LOGIN = ".spec/shop/login/spec.md";

export const make = (files, options = {}) =>
  createProject({ files, plugins: [specPointer], config: { plugins: { "spec-pointer": options } } });

/** A project in which `billing` governs `pay/**` and `login` governs `auth/**`. */
export const shop = (options = {}, files = {}) =>
  make(
    {
      "README.md": "",
      "pay/a.ts": "",
      "pay/b.ts": "",
      "auth/c.ts": "",
      ".spec/shop/spec.md": "The shop.",
      [BILLING]: spec("pay/**", "related: README.md\n"),
      [LOGIN]: spec("auth/**"),
      ...files,
    },
    options,
  );

export const texts = (turn) => turn.blocks.map((block) => block.content);

export const ownerIds = async (project, file) =>
  (await project.run(["spec", "of"], { files: [file] })).data.files[0].specs.map(({ id }) => id);

export const findings = (diagnostics) => diagnostics.map(({ code, target }) => `${code} ${target}`);
