import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { BASE, PROPOSAL, requirement, section } from "./support/corpus.ts";
import { createSandbox, under } from "./support/sandbox.ts";
import { storeFiles } from "./support/stores.ts";

const FILES = {
  ...storeFiles({ team: { "openspec/specs/tax/spec.md": BASE } }),
  "openspec/config.yaml": "context: A shop.\nreferences: [team]\nrules: {design: [Be brief.]}\n",
  "openspec/specs/pay/spec.md": BASE,
  ...under("openspec/changes/refunds", {
    "proposal.md": PROPOSAL,
    "tasks.md": "- [x] One\n- [ ] Two\n",
    "specs/pay/spec.md": section("MODIFIED", requirement("A", "It changes.")),
  }),
};

describe("without --json", () => {
  it.each([
    ["list", "refunds  1/2 tasks  2001-09-09"],
    ["list --specs", "pay  2 requirements"],
    ["show pay", BASE.trimEnd()],
    ["show refunds --diff", "-The system SHALL handle A.\n+It changes."],
    ["validate --all", 'ok   change refunds\n     warning: pay/spec.md: line 2: "A" has no SHALL or MUST'],
    ["status --change refunds", "Write design next; `cuecard openspec instructions design --change refunds` says how."],
    ["instructions design --change refunds", "## Project context\nA shop.\n\n## Project rules\n- Be brief."],
    ["instructions specs --change refunds", "  - tax: Payments are taken"],
    ["instructions apply --change refunds", "## Tasks (1 of 2 done)\n- [x] One\n- [ ] Two"],
    ["instructions archive --change refunds", "`cuecard openspec archive refunds --yes` merges its deltas"],
    ["new change gifts", "Next: cuecard openspec status --change gifts"],
    ["archive refunds -y", "Requirements: 0 added, 1 modified, 0 removed, 0 renamed."],
    ["doctor", "(healthy)\nReference team: "],
    ["context", "To read a spec: cuecard openspec show <spec-id> --type spec --store team"],
    ["schemas", "spec-driven  package  proposal, specs, design, tasks"],
    ["templates", "spec-driven/templates/spec.md"],
    ["store setup b --path b --no-init-git", "Use it with --store b."],
    ["store list", "team  /"],
    ["store doctor", "team  healthy"],
    ["store unregister team", "Its files are still in"],
    ["store remove team --yes", "Forgot the store team and deleted"],
    ["--help", "store register PATH"],
    ["archive --help", "--skip-specs"],
  ])("%s prints readable text", async (words, text) => {
    const result = await createSandbox(FILES).run(words);
    expect(result.text).toContain(text);
    expect(result.exitCode ?? 0).toBe(0);
    expect(result.document).toBeUndefined();
  });

  it("names the store in use, and a setting that it ignores", async () => {
    const sandbox = createSandbox({ ...FILES, "team/openspec/config.yaml": "rules: none\n" });
    const { status } = await sandbox.run("doctor --store team");
    expect(status).toMatchObject([{ code: "store_selected" }, { code: "openspec_config_ignored" }]);
  });
});

it.each([
  ["lsit", {}, "Did you mean list?"],
  ["init", {}, "Only OpenSpec itself has it."],
  ["--version", {}, '"cuecard openspec --version" is not a command.'],
  ["list --spces", { changes: [], root: null }, "Did you mean --specs?"],
  ["archive refunds --yes=no", { archive: null }, "--yes takes no value."],
  ["archive refunds pay -y", { archive: null }, '"pay" is one word too many.'],
  ["store remove", { store: null, registry: null, files: null }, "Name the store."],
])("%s gives the command's empty shape and says what is wrong", async (words, empty, advice) => {
  const { document, exitCode } = await createSandbox(FILES).json(words);
  expect(document).toEqual({ ...empty, status: [expect.objectContaining({ code: "openspec_usage" })] });
  expect(`${document.status[0].message} ${document.status[0].fix}`).toContain(advice);
  expect(exitCode).toBe(1);
});

it("the default templates are real files, and the same that instructions give", async () => {
  const sandbox = createSandbox(FILES);
  const templates = Object.entries((await sandbox.json("templates")).document);
  expect(templates).toHaveLength(4);
  for (const [id, { path }] of templates) {
    expect(readFileSync(path, "utf8")).toBe(
      (await sandbox.json(`instructions ${id} --change refunds`)).document.template,
    );
  }
});
