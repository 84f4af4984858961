import { createEngine } from "@cuecard/engine";
import { expect, test } from "vitest";
import * as z from "zod";
import { block, changes, codes, onDisk, plugin, sender } from "./support.ts";

const body = (name: string, content = name) =>
  `{ name: "${name}", apiVersion: 1, blocks: () => [{ id: "${name}", name: "${name}", content: "${content}" }] }`;
const config = (...specifiers: string[]) =>
  JSON.stringify({ plugins: Object.fromEntries(specifiers.map((each) => [each, null])) });

test("packages, files and directories load, in the order of the config", async () => {
  const { engine } = onDisk({
    "cuecard.yaml": config("./z.mjs", "@scope/esm", "cjs", "./local", "kept"),
    "z.mjs": `export default ${body("z")}`,
    "node_modules/@scope/esm/package.json": '{ "name": "@scope/esm", "exports": { "import": "./a.mjs" } }',
    "node_modules/@scope/esm/a.mjs": `export default ${body("esm")}`,
    "node_modules/cjs/package.json": '{ "name": "cjs" }',
    "node_modules/cjs/index.js": `exports.default = ${body("cjs")}`,
    "local/package.json": '{ "name": "local", "exports": "./main.mjs" }',
    "local/main.mjs": `export default ${body("local")}`,
    ".cuecard/packages/node_modules/kept/package.json": '{ "name": "kept", "main": "a.cjs" }',
    ".cuecard/packages/node_modules/kept/a.cjs": `module.exports = ${body("kept")}`,
  });
  expect(await engine.preview()).toMatchObject({
    diagnostics: [],
    blocks: ["z", "esm", "cjs", "local", "kept"].map((source) => ({ source })),
  });
});

test.each([
  ["./gone.mjs", "", "plugin_not_found"],
  ["not-installed-anywhere", "", "plugin_not_found"],
  ["./a.mjs", "export const a = 1;", "plugin_invalid"],
  ["./a.mjs", 'export default { name: "../a", apiVersion: 1 };', "plugin_invalid"],
  ["./a.mjs", 'export default { name: "a", apiVersion: 1, blocks: [] };', "plugin_invalid"],
  ["./a.mjs", 'export default { name: "a", apiVersion: 2 };', "plugin_api_version"],
  ["./a.mjs", `export default ${body("Good")}`, "plugin_name_clash"],
  ["./a.mjs", `export default ${body("config")}`, "plugin_name_clash"],
  ["./a.mjs", "throw null;", "plugin_load_failed"],
])("%s holding %j is skipped, and named once as %s", async (specifier, source, code) => {
  const { send } = onDisk({
    "cuecard.yaml": config("./good.mjs", specifier),
    "good.mjs": `export default ${body("good")}`,
    "a.mjs": source,
  });
  const reply = await send("start");
  expect(changes(reply)).toEqual(["good new"]);
  expect(reply.diagnostics).toMatchObject([{ code, target: `plugins.${specifier}`, fix: expect.any(String) }]);
  expect(codes(await send("start"))).toEqual([]);
});

test("an edit to a plugin's file counts from the next event, and a broken one keeps its blocks", async () => {
  const { send, write } = onDisk({ "cuecard.yaml": config("./a.mjs"), "a.mjs": `export default ${body("a", "One")}` });
  await send("start");
  write({ "a.mjs": `export default ${body("a", "Two")}` });
  expect(changes(await send("prompt"))).toEqual(["a changed"]);
  write({ "a.mjs": "export default {" });
  expect(changes(await send("prompt"))).toEqual([]);
});

test("a filter keeps a plugin from the events that do not match", async () => {
  const seen: string[] = [];
  const when = () => ({ events: ["after-tool"], paths: ["db/**/*.sql"] });
  const observe = ({ event }) => void seen.push(`${event.kind} ${event.action?.reads ?? ""}`.trim());
  const send = sender(createEngine({ plugins: [plugin("p", { when, observe })] }));
  await send("start");
  await send("prompt");
  await send("before-tool", { action: { reads: ["db/a.sql"] } });
  for (const path of ["db/a.ts", "db/.new/a.sql"]) await send("after-tool", { action: { reads: [path] } });
  await send("compacted");
  expect(seen).toEqual(["start", "after-tool db/.new/a.sql", "compacted"]);
});

test("each scope of state lasts as long as it says, and a failed hook changes none", async () => {
  const scopes = ["context", "conversation", "worktree"];
  const observe = ({ state, event }) => {
    for (const scope of scopes) state[scope].set((state[scope].get() ?? 0) + 1);
    if (event.prompt === "fail") throw new Error("boom");
  };
  const blocks = ({ state }) => [block("counts", scopes.map((scope) => state[scope].get()).join())];
  const { engine, send } = onDisk({ "cuecard.yaml": config("p") }, { plugins: [plugin("p", { observe, blocks })] });
  const counts = async (reply) => (await reply).blocks[0]?.content;
  expect(await counts(send("start"))).toBe("1,1,1");
  expect(await counts(send("prompt", { prompt: "fail" }))).toBeUndefined();
  await engine.preview();
  expect(await counts(send("start", { agent: "child" }))).toBe("1,2,2");
  expect(await counts(send("compacted"))).toBe("1,3,3");
  await Promise.all(Array.from({ length: 10 }, () => send("prompt")));
  expect(await counts(sender(engine, "two")("start"))).toBe("1,1,14");
});

test("options that are not plain JSON reach the plugin as its schema made them", async () => {
  const options = z.object({ pattern: z.string().transform((source) => new RegExp(source)) });
  const blocks = (context) => [block("a", String(context.options.pattern.test("abc")))];
  const engine = createEngine({
    plugins: [plugin("p", { options, blocks })],
    config: { plugins: { p: { pattern: "^a" } } },
  });
  expect((await engine.preview()).blocks[0].content).toBe("true");
});
