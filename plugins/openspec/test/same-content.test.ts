import fc from "fast-check";
import { describe, it } from "vitest";
import { compareDeltas } from "./support/compare-deltas.ts";
import {
  BASE,
  deltas,
  PROPOSAL,
  PURPOSE,
  rename,
  requirement,
  scenario,
  section,
  spec,
  specs,
} from "./support/corpus.ts";
import { under } from "./support/sandbox.ts";
import { createTwins } from "./support/twins.ts";

const SEED = Number(process.env.OPENSPEC_SEED ?? 20260131);
const ADDED = section("ADDED", requirement("N"));

describe("OpenSpec and cuecard agree on", { timeout: 600_000 }, () => {
  it("main specs", async () => {
    const files = Object.entries(specs).map(([id, text]) => [`openspec/specs/${id}/spec.md`, text]);
    const closed = [
      "metadata",
      "metadata-only",
      "no-text",
      "fence",
      "hash-text",
      "nested-scenario",
      "one-empty-scenario",
    ]
      .concat(["comment-text", "closing-hashes", "level-four", "stray-heading", "deep-scenario", "fence-in-scenario"])
      .map((name) => specs[name].split("## Requirements\n")[1]);
    const twins = createTwins({ ...Object.fromEntries(files), "openspec/specs/all/spec.md": spec(closed.join("")) });
    for (const words of [
      "validate --specs --strict",
      "list --specs",
      "show all",
      "show nested-purpose",
      "show area/nested -r 2",
    ]) {
      await twins.agree(words);
    }
    await twins.agree("show all --no-scenarios");
    for (const words of ["show blank", "show all -r 99", "show all -r 1 --requirements", "show none --type spec"]) {
      await twins.agree(words, { code: "show_error" });
    }
    await twins.agree("validate none --type spec");
    await twins.agree("validate --specs --report findings");
  });

  it("deltas", () => compareDeltas(deltas, { perKind: 1 }));

  it(`generated specs and deltas (seed ${SEED})`, async () => {
    const often = (usual, ...odd) => fc.oneof({ arbitrary: fc.constant(usual), weight: 6 }, fc.constantFrom(...odd));
    const joined = (part, maxLength) => fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(""));
    const gap = often("", "\n", "\n\n\n", "  \n", "---\n");
    const steps = often(
      scenario("One"),
      scenario("Two"),
      scenario("One") + scenario("Two"),
      `${scenario("One")}\`\`\`\n## x\n\n\n\`\`\`\n`,
      "",
    );
    const text = often(
      "It SHALL work.",
      "It MUST differ.\n\nTruly.  ",
      "**ID**: 1\nIt SHALL été 退款.",
      "It works.",
      "",
    );
    const block = (name) => fc.tuple(name, text, steps, gap).map(([n, t, s, g]) => requirement(n, t, s) + g);
    const old = often("A", "B", "C", "a", "N");
    const fresh = fc.constantFrom("N", "M", "Long name", "O", "P", "Q", "R", "B");
    const main = fc
      .tuple(
        often("", "Intro.\n", "\n  Indented intro.\n"),
        ...["A", "B", "C"].map((name) => block(fc.constant(name))),
        often("", "## Notes\nText.  \n"),
      )
      .map((parts) => spec(parts.join("")));
    const operation = fc.oneof(
      joined(block(fresh), 2).map((body) => section("ADDED", body)),
      block(old).map((body) => section("MODIFIED", body)),
      fc
        .constantFrom("B", "C", "C", "Z")
        .map((name) => section("REMOVED", `### Requirement: ${name}\n**Reason**: unused\n`)),
      fc.tuple(fc.constantFrom("A", "B", "B", "N"), fresh).map(([from, to]) => section("RENAMED", rename(from, to))),
    );
    const saved = (content) =>
      fc.tuple(content, often("\n", "\r\n"), often("", "\ufeff")).map(([t, end, bom]) => bom + t.replaceAll("\n", end));
    // Under a title, since OpenSpec skips validation where a BOM stands before the only section.
    const pair = fc.tuple(
      saved(joined(operation, 3).map((delta) => `# Delta\n${delta}`)),
      fc.option(saved(main), { freq: 8 }),
    );
    const pairs = fc.sample(pair, { seed: SEED, numRuns: 200 });
    await compareDeltas(Object.fromEntries(pairs.map((each, index) => [`case-${index}`, each])), { perKind: 1 });
  });

  it("which emptied specs may be deleted", () => {
    const removal = section("REMOVED", "### Requirement: A\n");
    const A = requirement("A").trimEnd();
    const mains = {
      plain: spec(A),
      wrapped: spec(`${A}\n  more\nlazy\n`),
      fenced: spec(`${A}\n\n\`\`\`\nx\n\`\`\`\n`),
      spaced: spec(requirement("A", undefined, "#### Scenario: x\n\n1. x\n\n#### Scenario: y\n* y\n")),
      paragraphs: spec(requirement("A", "It SHALL.\n\nMore.\n- a\n| a |")),
      "bare-scenario": spec(requirement("A", undefined, "#### x\n- x\n")),
      "prose-steps": spec(requirement("A", undefined, "#### Scenario: x\nGiven x\n")),
      "second-list": spec(`${A}\n\n- y\n`),
      intro: spec(`Intro.\n${A}`),
      notes: spec(`${A}\n\n## Notes\nx\n`),
      empty: spec(""),
      absent: null,
    };
    const pairs = Object.entries(mains).map(([name, main]) => [`end-${name}`, [removal, main]]);
    const metadata = "schema: spec-driven\nretire_capabilities: true\n";
    return compareDeltas(Object.fromEntries(pairs), { perKind: 9, metadata });
  });

  it("the files of a change", async () => {
    const skip = "schema: spec-driven\nskip_specs: true\n";
    const tasks = (...lines) => ({ "specs/a/spec.md": ADDED, "tasks.md": `${lines.join("\n")}\n` });
    const changes = {
      empty: { ".keep": "" },
      skip: { ".openspec.yaml": skip },
      "skip-with-files": { ".openspec.yaml": skip, "specs/x.txt": "x" },
      "skip-no-schema": { ".openspec.yaml": "skip_specs: true\n" },
      "skip-not-yaml": { ".openspec.yaml": "skip_specs: true\nx: [" },
      "skip-as-text": { ".openspec.yaml": 'schema: spec-driven\nskip_specs: "yes"\n' },
      "bad-date": { ".openspec.yaml": "schema: spec-driven\ncreated: today\n", "specs/a/spec.md": ADDED },
      "bad-schema": { ".openspec.yaml": "schema: none\n", ...tasks("- a") },
      "not-yaml": { ".openspec.yaml": "x: [", ...tasks("## 1. A", "- [ ] 2.1 a") },
      misplaced: { "specs/spec.md": "x", "specs/a.md": ADDED, "specs/b/SPEC.md": ADDED, "specs/b/notes.md": "x" },
      several: {
        "specs/B/spec.md": ADDED,
        "specs/a-b/spec.md": "x",
        "specs/a/b/spec.md": "x",
        "specs/a/spec.md": "x",
        "specs/Z/spec.md": "x",
        "specs/.c/spec.md": "x",
      },
      "every-fault": {
        "specs/pay/spec.md": [
          "### Requirement: O",
          section("REMOVED", ["R", "R", "M", "A"].map((name) => `### Requirement: ${name}`).join("\n")),
          section("MODIFIED", "### G\n### Requirement: M\n### Requirement: M\n### Requirement: B"),
          section("ADDED", "### H\n### Requirement: A\n### Requirement: B"),
          section("RENAMED", `${rename("M", "A")}${rename("M", "A")}- TO: \`### Requirement: B\``),
        ].join("\n"),
      },
      group: { "one/proposal.md": "x", "deep/er/two/specs/a/spec.md": "x", "too/deep/to/see/tasks.md": "x" },
      "not-group": { "README.md": "x", "one/proposal.md": "x" },
      markers: tasks(
        ...[
          "- [ ] a",
          "* [x] b",
          "+ [X] c",
          "1. [ ] d",
          "2) [x] e",
          "\t- [ ] f",
          "-[ ] g",
          "- [] h",
          "- [ x ] i",
          "- [~] j",
        ],
        ...[
          "- [WIP] k",
          "- [x](y) l",
          "- [x][y] m",
          "- [ ](y) n",
          "- [](y) o",
          "- [ ]",
          "> - [ ] p",
          "```",
          "- [ ] q",
          "```",
        ],
      ),
      numbers: tasks(
        ...[
          "- [ ] 3.1 a",
          "## 01. A",
          "- [ ] 1.1 a",
          "- [ ] 01.1 a",
          "- [ ] 1.1 a",
          "- [ ] 2.1a b",
          "- [ ] 2.2: c",
          "### 2. B",
        ],
        ...["- [ ] 2.3.1 d", "## Other", "- [ ] 1.1 e", "## 4 C", "- [ ] 5.1 f", "## 6.", "- [ ] 3.1"],
      ),
      "no-boxes": tasks(
        "---",
        "x:",
        "  - a",
        "---",
        "```",
        "- a",
        "```",
        "<!--",
        "- b",
        "-->",
        "",
        "    - c",
        "* * *",
        "1) d",
      ),
      listed: {
        "proposal.md": `# Change: Title\n${PROPOSAL}- **a:** Adds\n- **b**: delete it\n  - **c d:** renamed, new\n* **e:** x\n- **f:** newer\n`,
      },
      "no-why": { "proposal.md": `## What Changes\n${PURPOSE}` },
      ".hidden": { "tasks.md": "- [x] a" },
      Upper_Case: { "proposal.md": `# Proposal\n${PROPOSAL}` },
    };
    const files = Object.entries(changes).map(([name, each]) => under(`openspec/changes/${name}`, each));
    const twins = createTwins(Object.assign({ "openspec/specs/pay/spec.md": BASE }, ...files));
    for (const words of [
      "validate --all",
      "list",
      "list --sort name",
      "status --all",
      "instructions apply --change markers",
    ]) {
      await twins.agree(words);
    }
    for (const name of ["listed", "Upper_Case", "no-why", "group", "empty"]) await twins.agree(`show ${name}`);
    twins.write(under("openspec/changes/pay", tasks("- [x] a")));
    await twins.agree("show pay", { code: "ambiguous_item" });
    await twins.agree("validate pay --type change --strict");
    await twins.agree("validate lisetd", { code: "unknown_item" });
    await twins.agree("validate ../pay --type spec", { code: "invalid_item" });
    await twins.agree("validate pay --report full", { code: "invalid_validation_report_request" });
    for (const name of ["empty", "skip-with-files", "skip-no-schema", "misplaced", "bad-date"])
      await twins.agree(`archive ${name} -y`);
    await twins.agree("archive group -y", { code: "archive_change_is_namespace_folder" });
    await twins.agree("archive numbers -y --skip-specs");
    await twins.agree("validate --archived");
  });
});
