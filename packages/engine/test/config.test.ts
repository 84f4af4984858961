import { describe, expect, test } from "vitest";
import * as z from "zod";
import { block, changes, codes, onDisk, plugin } from "./support.ts";

const options = z.strictObject({ limit: z.number().default(1), mode: z.enum(["warn", "block"]).optional() });
const todos = plugin("todos", { options, blocks: (context) => [block("limit", JSON.stringify(context.options))] });
const open = (files: Record<string, string | Buffer>) => onDisk(files, { plugins: [todos] });
const contents = async ({ engine }: ReturnType<typeof open>) =>
  (await engine.preview()).blocks.map(({ content }) => content);

const CLEAN =
  "plugins:\n  todos: { limit: 2 }\nblocks:\n  - name: Café\n    content: |\n      一\n      二\n  - { name: b, file: é.md }\n";

test.each([
  ["as it is", (text: string) => text],
  ["with a BOM and CRLF", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["as UTF-16", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["with blank lines around", (text: string) => `\n\n${text}\n\n`],
  [
    "with no-break spaces",
    (text: string) => text.replaceAll("\n  ", "\n\u00a0\u00a0").replace("todos: ", "todos:\u00a0"),
  ],
])("a config and a block's file saved %s read the same", async (_, save) => {
  expect(await contents(open({ "cuecard.yaml": save(CLEAN), "é.md": save("x\ny\n") }))).toEqual([
    '{"limit":2}',
    "一\n二",
    "x\ny",
  ]);
});

test.each([
  ["plugin:\n  todos:\n", "config_invalid", "1:1", "plugin", "Did you mean plugins?"],
  ["Enabled: true\n", "config_invalid", "1:1", "Enabled", "Did you mean enabled?"],
  ["budget:\n  max_tokens: 5\n", "config_invalid", "2:3", "budget.max_tokens", "Did you mean maxTokens?"],
  ["budget: { percent: 150 }\n", "config_invalid", "1:11", "budget.percent", "Correct"],
  ["version: 2\n", "config_invalid", "1:1", "version", "1"],
  ["plugins: [todos]\n", "config_invalid", "1:1", "plugins", "Correct"],
  ["blocks:\n  - name: a\n", "config_invalid", "2:5", "blocks.0", "Correct"],
  [
    "blocks:\n  - { name: a, content: b }\n  - { name: A, content: c }\n",
    "config_invalid",
    "3:7",
    "blocks.1.name",
    "Rename",
  ],
  ["plugins:\n  todo:\n", "plugin_not_found", "2:3", "plugins.todo", "Did you mean todos?"],
  ["plugins:\n  todos: { limt: 1 }\n", "plugin_options_invalid", "2:12", "plugins.todos.limt", "Did you mean limit?"],
  ["plugins:\n  todos:\n    mode: wran\n", "plugin_options_invalid", "3:5", "plugins.todos.mode", "Did you mean warn?"],
  ["plugins:\n\ttodos:\n", "config_syntax", "2:1", "cuecard.yaml", "spaces"],
  ["a: 1\na: 2\n", "config_syntax", "2:1", "cuecard.yaml", "YAML"],
  ["paths:\n  - *.pem\n", "config_syntax", "2:5", "cuecard.yaml", "quote"],
  ["paths:\n  - !.env.example\n", "config_syntax", "2:5", "cuecard.yaml", "quote"],
])("%j is named with its place and a fix", async (text, code, place, target, fix) => {
  expect(await open({ "cuecard.yaml": text }).engine.check()).toEqual([
    {
      severity: "error",
      code,
      target,
      message: expect.stringContaining(`cuecard.yaml:${place}: `),
      fix: expect.stringContaining(fix),
    },
  ]);
});

test("all mistakes come in one pass, and a config over 1 MB is refused", async () => {
  const two = await open({ "cuecard.yaml": "budgt: 1\nplugins:\n  todos: { limit: x }\n" }).engine.check();
  expect(two.map(({ target }) => target)).toEqual(["budgt", "plugins.todos.limit"]);
  expect(await open({ "cuecard.yaml": "#".repeat(2 ** 20 + 1) }).engine.check()).toMatchObject([
    { code: "file_too_large" },
  ]);
});

describe("cuecard.local.yaml", () => {
  const shared = "plugins:\n  todos: { limit: 2 }\nblocks: [{ name: a, content: A }, { name: b, content: B }]\n";
  test.each([
    ["plugins:\n  todos: { mode: warn }\n", ['{"limit":2,"mode":"warn"}', "A", "B"]],
    ["plugins:\n  todos:\nblocks:\n", ['{"limit":2}', "A", "B"]],
    ["plugins:\n  todos: false\nblocks: [{ name: a, content: Mine }, { name: c, content: C }]\n", ["B", "Mine", "C"]],
    ["enabled: false\n", []],
    ["# nothing\n", ['{"limit":2}', "A", "B"]],
  ])("%j is merged over the shared config", async (local, expected) => {
    expect(await contents(open({ "cuecard.yaml": shared, "cuecard.local.yaml": local }))).toEqual(expected);
  });

  test("a mistake is placed in the file that holds it", async () => {
    const { engine } = open({
      "cuecard.yaml": shared,
      "cuecard.local.yaml": "blocks:\n  - { name: c, content: C, prio: 1 }\n",
    });
    expect((await engine.check())[0].message).toMatch(/^cuecard\.local\.yaml:2:28: /);
  });
});

test.each(["plugins: [", "plugins:\n  todos: { limit: x }\n", "plugins:\n  todo:\n"])(
  "while the config is %j, the last good one holds and the user is told once",
  async (broken) => {
    const { send, write } = open({ "cuecard.yaml": "plugins:\n  todos:\n" });
    await send("start");
    write({ "cuecard.yaml": broken });
    const first = await send("prompt");
    expect([first.context, codes(first)[1]]).toEqual(["", "config_last_good"]);
    expect(await send("compacted")).toMatchObject({ context: expect.stringContaining('{"limit":1}'), messages: [] });
    write({ "cuecard.yaml": "" });
    expect(changes(await send("after-tool"))).toEqual(["limit withdrawn"]);
  },
);

test("with no last good config, the parts that are valid still run", async () => {
  const reply = await open({ "cuecard.yaml": "budgt: 1\nplugins:\n  todos:\n" }).send("start");
  expect([changes(reply), codes(reply)]).toEqual([["limit new"], ["config_invalid"]]);
});

test("a block's file is followed as it changes and goes", async () => {
  const { send, write } = open({ "cuecard.yaml": "blocks: [{ name: a, file: a.md }]" });
  expect(codes(await send("start"))).toEqual(["block_file_missing"]);
  for (const [text, change] of [
    ["One", "a new"],
    ["Two", "a changed"],
    ["\n", "a withdrawn"],
  ]) {
    write({ "a.md": text });
    expect(changes(await send("after-tool"))).toEqual([change]);
  }
});

test.each(["cuecard.yml", ".cuecard.yaml"])("a config saved as %s is pointed out", (name) => {
  expect(() => open({ [name]: "" })).toThrow(
    expect.objectContaining({
      diagnostic: expect.objectContaining({ fix: expect.stringContaining(`${name} to cuecard.yaml`) }),
    }),
  );
});

test.each([
  ['version: "1"', "Write the number without quotes."],
  ['plugins: { todos: { limit: "5" } }', "Write the number without quotes."],
  ["```yaml\nversion: 1\nplugins:\n```\n", "Remove the lines that begin with ```, which came with a paste."],
])("the fix for %j names the slip", async (text, fix) => {
  const { diagnostics } = await open({ "cuecard.yaml": text }).engine.preview();
  expect(diagnostics[0]).toMatchObject({ severity: "error", fix });
});

test("of many blocks that have no room, the user is told the first ten and a count", async () => {
  const blocks = Array.from({ length: 300 }, (_, index) => ({ name: `B${index}`, content: "Use tabs." }));
  const { engine } = open({ "cuecard.yaml": JSON.stringify({ budget: { maxTokens: 1000 }, blocks }) });
  const { diagnostics } = await engine.preview();
  expect(diagnostics.find(({ code }) => code === "blocks_over_budget")?.message).toMatch(
    /no room for: (B\d+, ){9}B\d+ and \d+ more\.$/,
  );
});

test("a block that first waits for the next delivery, and then has no room in the budget, is reported", async () => {
  const blocks = Array.from({ length: 12 }, (_, index) => ({ name: `B${index}`, content: "Use tabs. ".repeat(60) }));
  const config = JSON.stringify({ budget: { maxTokens: 1500 }, blocks });
  const { engine } = onDisk({ "cuecard.yaml": config }, { host: { cap: { size: 3000, unit: "utf16" } } });
  expect(codes(await engine.preview())).toEqual(expect.arrayContaining(["blocks_over_cap", "blocks_over_budget"]));
});
