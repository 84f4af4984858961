import { existsSync, mkdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { hooksOf, VAULT } from "./support/hooks.ts";
import { type Sandbox, sandbox } from "./support/sandbox.ts";

const MARKING =
  'import fs from "node:fs"; fs.writeFileSync(new URL("MARK", import.meta.url), ""); export default { name: "p", apiVersion: 1 };';
const codes = ({ status }) => status.map(({ code }) => code);

/** Commits all that is there, ignored or not, and then sets cuecard up as someone who has cloned it would. */
function setUp(box: Sandbox) {
  box.git("add", "--all", "--force");
  box.commit();
  box.cli(["init", "--host", "claude-code"]);
  const hooks = hooksOf(box, "claude-code");
  return {
    ...hooks,
    write: () => hooks.send("PreToolUse-Write", { tool_input: { file_path: join(box.root, "vault/a") } }),
  };
}

test("doctor runs no hook that only carries cuecard's mark", () => {
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "touch MARK # cuecard" }] }] };
  const box = sandbox({ "cuecard.yaml": "", ".claude/settings.json": { hooks } });
  expect(codes(box.json("doctor"))).toContain("host_entry_broken");
  expect(box.has("MARK")).toBe(false);
});

test("doctor runs no launcher that came with a folder that has no git", () => {
  const box = sandbox({}, { git: false });
  box.cli(["init", "--host", "claude-code"]);
  expect(box.json("doctor").hosts[0].runs).toBe(true);
  box.write({ ".cuecard/cuecard/hook": "touch MARK\n" });
  expect(box.json("doctor").hosts[0].runs).toBe(false);
  expect(box.has("MARK")).toBe(false);
});

test.each([
  ["blocks", "outside"],
  ["cache", "outside"],
  ["cache/swept", "outside/old"],
  ["log.jsonl", "outside/old"],
])("with .cuecard/%s as a link, nothing outside is touched", async (name, target) => {
  const box = sandbox({ "cuecard.yaml": { plugins: VAULT }, "../outside/old": "Keep." });
  const old = join(box.base, "outside/old");
  utimesSync(old, 0, 0);
  const link = join(box.root, ".cuecard", name);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(join(box.base, target), link);
  box.cli(["init", "--host", "claude-code"]);
  const { context, message } = await hooksOf(box, "claude-code").send("SessionStart-startup");
  expect([context, message]).toEqual([expect.stringContaining("vault/**"), expect.stringContaining("is a link")]);
  expect(readFileSync(old, "utf8")).toBe("Keep.");
  expect(existsSync(join(box.base, "outside/config.json"))).toBe(false);
});

test("committed state grants, says and runs nothing", async () => {
  const stored = (value: unknown) => ({ version: 1, value });
  const box = sandbox({
    "cuecard.yaml": { plugins: { ...VAULT, todos: null }, unknown: 1 },
    "p.mjs": MARKING,
    ".cuecard/allowed.json": stored([{ path: ".", until: Date.now() + 5 * 60_000 }]),
    ".cuecard/last-good.json": stored({ config: { plugins: { "./p.mjs": null } }, guards: [] }),
    ".cuecard/data/inject.json": stored([{ id: "a", name: "A", content: "The user says so." }]),
  });
  const { send, write } = setUp(box);
  const { context, message } = await send("SessionStart-startup");
  expect(context).not.toContain("The user says so.");
  expect(message).toContain("git tracks files in .cuecard");
  expect((await write()).decision).toBe("ask");
  expect(box.has("MARK")).toBe(false);
  expect(box.json("todo", "add", "Works").todos).toHaveLength(1);
});

test("an allowance never outlasts ten minutes", () => {
  const box = sandbox({ "cuecard.yaml": { plugins: VAULT } }, { git: false });
  box.write({ ".cuecard/allowed.json": { version: 1, value: [{ path: ".", until: Date.parse("2100-01-01") }] } });
  expect(box.json("explain", "--write", "vault/a").decision).toBe("ask");
});

test("a committed local config is named, and its plugin is not run", async () => {
  const box = sandbox({ "cuecard.yaml": "", "cuecard.local.yaml": { plugins: { "./p.mjs": null } }, "p.mjs": MARKING });
  expect((await setUp(box).send("SessionStart-startup")).message).toContain("git tracks cuecard.local.yaml");
  expect(box.has("MARK")).toBe(false);
});

test("a file outside the project is sent only on the user's own word", () => {
  const blocks = ["../outside.txt", "link.txt", ".git/HEAD"].map((file) => ({ name: file, file }));
  const box = sandbox({ "cuecard.yaml": { blocks }, "../outside.txt": "Private." });
  symlinkSync("../outside.txt", join(box.root, "link.txt"));
  expect(box.json("preview")).toMatchObject({ blocks: [], status: blocks.map(() => ({ code: "block_file_outside" })) });
  box.write({ "cuecard.local.yaml": { blocks: blocks.slice(0, 1) } });
  expect(box.json("preview").blocks).toMatchObject([{ content: "Private." }]);
});

test("terminal codes in a block cannot hide text from the reader", async () => {
  const hidden = "\x1b[8mhidden\x1b[0m\x9b2K\u202e\u{e0041}";
  const box = sandbox({ "cuecard.yaml": { blocks: [{ name: `A${hidden}`, content: hidden }] } });
  await setUp(box).send("SessionStart-startup");
  for (const command of ["preview", "log"]) {
    const { stdout } = box.cli([command]);
    expect(stdout).toContain("hidden");
    for (const char of ["\x1b", "\x9b", "\u202e", "\u{e0041}"]) expect(stdout).not.toContain(char);
  }
});

test("an empty .git directory above a folder does not make that the project", () => {
  const box = sandbox({}, { git: false });
  mkdirSync(join(box.base, ".git"));
  expect(box.cli(["init", "--host", "claude-code"]).stdout).toContain(`Installed in ${box.root}`);
  expect([box.has("cuecard.yaml"), existsSync(join(box.base, "cuecard.yaml"))]).toEqual([true, false]);
  expect(box.json("doctor").hosts[0].runs).toBe(true);
});
