import { describe, it } from "vitest";
import { BASE, changeFiles, deltas, PROPOSAL, requirement, section } from "./support/corpus.ts";
import { under } from "./support/sandbox.ts";
import { createTwins } from "./support/twins.ts";

const ADDED = section("ADDED", requirement("N"));
const ONE_ARTIFACT = "name: n\nversion: 1\nartifacts:\n  - {id: a, generates: a.md, description: A, template: a.md}\n";
const OWN_SCHEMA = `name: other-name
version: 1
description: Ours
artifacts:
  - {id: zed, generates: zed.md, description: Z, template: z.md, requires: [idea]}
  - {id: idea, generates: idea.md, description: I, template: z.md, instruction: Think}
  - {id: notes, generates: "notes/*.{md,txt}", description: N, template: missing.md}
  - {id: work, generates: "work/**/*.md", description: W, template: z.md, requires: [zed, notes]}
  - {id: deltas, generates: "specs/**/spec.md", description: D, template: z.md, requires: [idea]}
apply:
  requires: [work]
  tracks: "work/**/*.md"
`;

describe("OpenSpec and cuecard agree on", { timeout: 600_000 }, () => {
  it("a change from its start to the archive", async () => {
    const twins = createTwins({ "shop/src/a.ts": "" });
    const agree = (words, code) => twins.agree(words, { cwd: "shop", code });
    await agree("list", "no_openspec_root");
    await agree("status");
    await agree(["new", "change", "refunds", "--goal", "a: b", "--description", "Hello"]);
    await agree("new change refunds", "change_error");
    await agree("new change ../x", "change_error");
    await agree("new change x --initiative y", "initiative_option_removed");
    await agree("new change x --areas y", "areas_option_removed");
    await agree("status", "change_error");
    await agree("status --change ../x", "change_error");
    await agree("instructions apply --change refunds");
    await agree("instructions nothing --change refunds", "change_error");
    twins.write({
      "shop/openspec/config.yaml":
        'schema: spec-driven\ncontext: |\n  A shop.\nrules:\n  specs: [a, "", b]\n  design: x\noperations:\n  apply: {guidance: [c]}\n  archive: {guidance: [d]}\n',
      ...under("shop/openspec/changes/refunds", { "proposal.md": PROPOSAL, "tasks.md": "- [x] a\n  - [ ] b\n" }),
    });
    await agree("instructions apply --change refunds");
    twins.write({ "shop/openspec/changes/refunds/specs/pay/refunds/spec.md": ADDED });
    await twins.agree("status --change refunds", { cwd: "shop/src" });
    for (const subject of ["proposal", "specs", "design", "tasks", "archive"])
      await agree(`instructions ${subject} --change refunds`);
    await agree("archive", "archive_change_name_required");
    await agree("archive refund", "archive_change_not_found");
    await agree("archive ../refunds", "archive_change_name_invalid");
    await agree("archive refunds", "archive_tasks_incomplete");
    twins.write(under("shop/openspec/changes/refunds", { "design.md": "", "tasks.md": "- [x] a\n" }));
    await agree("instructions apply --change refunds");
    await agree("archive refunds", "archive_confirmation_required");
    await agree("archive refunds --no-validate", "archive_confirmation_required");
    await agree("archive refunds --yes");
    twins.write({ "shop/openspec/changes/refunds/specs/pay/spec.md": ADDED });
    await agree("archive refunds --yes", "archive_target_exists");
  });

  it("archiving in odd places, and without validation", async () => {
    const twins = createTwins({
      ...changeFiles("remove-all", deltas["remove-all"]),
      ...changeFiles("twice", deltas["add-twice"]),
      "openspec/changes/2020-01-01-dated/specs/alias/spec.md": ADDED,
      "openspec/specs/real/spec.md": BASE,
      "openspec/specs/alias/spec.md": { linkTo: "openspec/specs/real/spec.md" },
      "openspec/changes/linked": { linkTo: "openspec/changes/twice" },
    });
    await twins.agree("archive twice --yes", { code: "archive_validation_failed" });
    await twins.agree("archive twice --yes --no-validate", { code: "archive_spec_update_failed" });
    await twins.agree("archive remove-all --yes", { code: "archive_spec_validation_failed" });
    await twins.agree("archive remove-all --yes --no-validate");
    await twins.agree("archive 2020-01-01-dated --yes");
    await twins.agree("archive linked --yes", { code: "archive_change_symlink" });
    twins.write({ "openspec/changes/archive": "a file" });
    await twins.agree("archive twice --yes --skip-specs --no-validate", { code: "archive_error" });
    twins.write({ "inner/openspec/specs": { linkTo: "openspec/specs" } });
    await twins.agree("archive x", { cwd: "inner", code: "archive_path_outside_root" });
    twins.write({ "old/openspec/project.md": "x" });
    twins.write({ openspec: null });
    await twins.agree("list", { cwd: "old" });
    twins.write({ "old/openspec/specs": {}, "old/openspec/changes": "a file" });
    await twins.agree("list", { cwd: "old", code: "list_error" });
  });

  it("schemas and templates", async () => {
    const twins = createTwins({
      "openspec/config.yaml": "schema: own\n",
      "home/data/openspec/schemas/Users/schema.yaml": ONE_ARTIFACT,
      ...under("openspec/schemas", {
        "own/schema.yaml": OWN_SCHEMA,
        "own/templates/z.md": "# Z\n",
        "untracked/schema.yaml": ONE_ARTIFACT,
        "elsewhere/schema.yaml": `${ONE_ARTIFACT}apply: {requires: [a], tracks: todo.md}\n`,
        "incomplete/schema.yaml": "name: x\n",
        "cycle/schema.yaml": ONE_ARTIFACT.replace("}", ", requires: [a]}"),
        "escaping/schema.yaml": ONE_ARTIFACT.replace("a.md", "../a.md"),
        "unknown-need/schema.yaml": `${ONE_ARTIFACT}apply: {requires: [z]}\n`,
      }),
      ...under("openspec/changes", {
        "elsewhere/.openspec.yaml": "schema: elsewhere\n",
        "elsewhere/a.md": "",
        "elsewhere/tasks.md": "- [ ] a\n",
        "skips/.openspec.yaml": "schema: spec-driven\nskip_specs: true\n",
      }),
    });
    for (const words of [
      "schemas",
      "templates",
      "templates --schema own",
      "new change c",
      "new change u --schema untracked",
    ]) {
      await twins.agree(words);
    }
    await twins.agree("new change x --schema cycle", { code: "change_error" });
    await twins.agree("instructions notes --change c", { code: "change_error" });
    twins.write(
      under("openspec/changes", {
        "c/work/b.md": "- [ ] b\n",
        "c/work/a/x.md": "- [x] a\n",
        "c/work/Z.md": "- x\n",
        "c/notes/n.txt": "",
        "u/a.md": "",
      }),
    );
    for (const name of ["c", "u", "elsewhere"]) await twins.agree(`instructions apply --change ${name}`);
    for (const words of ["idea --change c", "work --change c", "specs --change skips", "tasks --change skips"]) {
      await twins.agree(`instructions ${words}`);
    }
    for (const words of [
      "status --all",
      "status --change c --schema spec-driven",
      "list --sort name",
      "validate --changes",
    ]) {
      await twins.agree(words);
    }
  });
});
