import { describe, expect, it } from "vitest";
import { BASE, PROPOSAL, requirement, section, spec } from "./support/corpus.ts";
import { createSandbox, under } from "./support/sandbox.ts";

const CHANGE = "openspec/changes/add-refunds";
const FILES = {
  "openspec/config.yaml": "schema: spec-driven\ncontext: |\n  Café\n",
  "openspec/specs/pay/spec.md": BASE,
  ...under(CHANGE, {
    ".openspec.yaml": "schema: spec-driven\ncreated: 2026-01-31\n",
    "proposal.md": PROPOSAL,
    "tasks.md": "- [x] Café\n- [ ] Refund\n",
    "specs/pay/spec.md": section("ADDED", requirement("Refund window", "The café SHALL refund.")),
  }),
};

async function answers(save) {
  const sandbox = createSandbox(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, save(text)])));
  const results = [];
  for (const words of [
    "validate --all --strict",
    "show add-refunds",
    "show pay",
    "instructions apply --change add-refunds",
    "archive add-refunds -y",
    "show pay",
  ]) {
    results.push(await sandbox.json(words));
  }
  return JSON.parse(
    JSON.stringify(results)
      .replaceAll(sandbox.root, "")
      .replace(/"durationMs":\d+/g, '"durationMs":0'),
  );
}

describe("files as people save them", () => {
  it.each([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR alone", (text) => text.replaceAll("\n", "\r")],
    ["a BOM", (text) => `\ufeff${text}`],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["Windows-1252", (text) => Buffer.from(text, "latin1")],
  ])("%s gives the same answers as plain UTF-8", async (_, save) => {
    const expected = await answers((text) => text);
    expect(expected.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0, 0, 0]);
    expect(expected.at(-1).document.requirements.at(-1).text).toBe("The café SHALL refund.");
    expect(await answers(save)).toEqual(expected);
  });

  it("archive validates a delta whose first heading follows a BOM", async () => {
    const sandbox = createSandbox({
      [`${CHANGE}/specs/pay/spec.md`]: `\ufeff${section("ADDED", requirement("N", "", ""))}`,
    });
    expect(await sandbox.failure("archive add-refunds -y")).toBe("archive_validation_failed");
  });

  it("a change's file is read through a link, and a broken link is a missing file", async () => {
    const tasksLinkedTo = async (linkTo) => {
      const sandbox = createSandbox({ ...FILES, "todo.md": "- [ ] a", [`${CHANGE}/tasks.md`]: { linkTo } });
      return (await sandbox.json("list")).document.changes[0].totalTasks;
    };
    expect([await tasksLinkedTo("todo.md"), await tasksLinkedTo("gone.md")]).toEqual([1, 0]);
  });

  it("a file over 4 MB fails alone, and is named", async () => {
    const sandbox = createSandbox({ ...FILES, "openspec/specs/huge/spec.md": BASE.padEnd(5_000_000) });
    const { items } = (await sandbox.json("validate --specs")).document;
    expect(items).toMatchObject([
      { id: "huge", valid: false },
      { id: "pay", valid: true },
    ]);
    expect(items[0].issues[0].message).toMatch(/huge\/spec\.md is 5000000 bytes/);
  });
});

describe("headings that are only text", () => {
  it.each([
    ["a code fence", "```\n### Requirement: Sample\n\n\n## Other\n```"],
    ["a comment", "<!--\n### Requirement: Sample\n```\n## Other\n-->"],
  ])("in %s make no requirement, and reach the main spec whole", async (_, quoted) => {
    const delta = section("ADDED", requirement("Refund window", `It SHALL refund.\n${quoted}`));
    const sandbox = createSandbox({ ...FILES, [`${CHANGE}/specs/pay/spec.md`]: delta });
    expect((await sandbox.json("validate add-refunds --strict")).exitCode).toBe(0);
    expect((await sandbox.json("archive add-refunds -y")).document.archive.totals.added).toBe(1);
    expect(sandbox.read("openspec/specs/pay/spec.md")).toContain(quoted);
    expect((await sandbox.json("show pay")).document.requirementCount).toBe(3);
  });

  it("a comment that never closes hides nothing", async () => {
    const sandbox = createSandbox({ "openspec/specs/pay/spec.md": spec(`<!-- note\n${requirement("A")}`) });
    expect((await sandbox.json("list --specs")).document.specs).toEqual([{ id: "pay", requirementCount: 1 }]);
  });
});

it("counts nested tasks, and archive reports the open ones", async () => {
  const sandbox = createSandbox({ ...FILES, [`${CHANGE}/tasks.md`]: "- [x] a\n  - [ ] b\n    - [ ] c\n" });
  expect((await sandbox.json("list")).document.changes).toMatchObject([
    { completedTasks: 1, totalTasks: 3, status: "in-progress" },
  ]);
  expect((await sandbox.json("archive add-refunds")).document.status).toMatchObject([
    { code: "archive_tasks_incomplete", message: "add-refunds has 2 unfinished tasks." },
  ]);
});

it.each([
  ["show ../x --type change", "show_error"],
  ["show ../x --type spec", "show_error"],
  ["validate ../x --type change", "invalid_item"],
  ["instructions apply --change ../x", "change_error"],
  ["status --change add-refunds --schema ../x", "change_error"],
  ["archive ../x -y", "archive_change_name_invalid"],
])("refuses a name that leads out of its folder: %s", async (words, code) => {
  const schema = "name: n\nversion: 1\nartifacts: [{id: a, generates: a.md, description: A, template: a.md}]\n";
  const sandbox = createSandbox({
    ...FILES,
    ...under("openspec/x", { "proposal.md": PROPOSAL, "spec.md": BASE, "schema.yaml": schema }),
  });
  expect(await sandbox.failure(words)).toBe(code);
});
