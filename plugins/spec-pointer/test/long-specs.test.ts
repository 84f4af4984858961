import { describe, expect, test } from "vitest";
import { make, spec, texts } from "./shop.ts";

const TOPICS = ["Invoice numbering", "Refund window", "Tax rounding", "Receipt mail"];
const FILLER = "\nThe system behaves as described.".repeat(12);
const render = (heading) => TOPICS.map((topic, index) => `${heading(topic, index + 1)}${FILLER}\n`).join("\n");
const LONG = `\`\`\`\n### Requirement: Refund sample\n\`\`\`\n${render((topic) => `### Requirement: ${topic}`)}`;
const findLine = (text, words) => text.split("\n").findIndex((line) => line.includes(words)) + 1;

describe("a pointer into a long spec", () => {
  const text = spec("pay", "", LONG.replace("Receipt mail\n", "Receipt mail\nSee `pay/outbox.ts`. "));
  const hint = (topic) => `In billing, see "Requirement: ${topic}" at line ${findLine(text, topic)}.`;
  const create = (options, saved = text) =>
    make({ ".spec/billing/spec.md": saved, "pay/vat.ts": "function roundTax() {}" }, options);

  test.each([
    ["pay/refunds.ts", "Refund window"],
    ["pay/vat.ts", "Tax rounding"],
    ["pay/outbox.ts", "Receipt mail"],
  ])("names the requirement that fits %s, in a refusal, a line and an edit's note", async (file, topic) => {
    const project = await create({}, text.replaceAll("\n", "\r\n"));
    expect((await project.converse().read(file)).reason.split("\n")[0]).toContain(`). ${hint(topic)}`);
    expect((await (await create({ gate: "off" })).converse().read(file)).context).toContain(hint(topic));
    expect((await project.converse().write(file, "roundTax()".repeat(file.includes("vat")))).context).toContain(
      hint(topic),
    );
  });

  test("names the requirement that fits each prompt, once", async () => {
    const agent = (await create()).converse();
    expect(texts(await agent.prompt("Fix [[billing]]"))).toHaveLength(1);
    expect(texts(await agent.prompt("In [[billing]], allow late refunds"))).toEqual([hint("Refund window")]);
    expect(texts(await agent.prompt("[[billing]] refunds again"))).toEqual([]);
    expect(texts(await agent.prompt("Now the taxes of [[billing]]"))).toEqual([hint("Tax rounding")]);
  });

  test("names none where none fits, or where the spec is short", async () => {
    expect((await (await create()).converse().read("pay/zebra.ts")).reason).not.toContain("at line");
    const short = await create({}, spec("pay", "", "## Refunds\nA.\n## Taxes\nB."));
    expect((await short.converse().read("pay/refunds.ts")).reason).not.toContain("at line");
  });

  test.each([
    ["specs/001-shop/spec.md", "User Story 3", "- [ ] T1 [US3] Create src/a.ts\n- [ ] T2 [US1] Create src/b.ts"],
    [".kiro/specs/shop/requirements.md", "Requirement 3", "- [ ] 1. Go\n  - Create src/a.ts\n  - _Requirements: 3.1_"],
  ])("follows the task that names the file to its part of %s", async (path, title, tasks) => {
    const long = render((_, number) => `### ${title.replace("3", number)}`);
    const project = await make({ [path]: long, [path.replace(/\w+\.md/, "tasks.md")]: tasks });
    expect((await project.converse().read("src/a.ts")).context).toContain(
      `In shop, see "${title}" at line ${findLine(long, title)}.`,
    );
  });
});
