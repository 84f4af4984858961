import { readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { block, onDisk, plugin, sender } from "./support.ts";

const busy = plugin("p", {
  guard: (_action, { event }) => ({ decision: "deny", reason: "Once.", once: event.tool }),
  blocks: ({ event }) => [block(`note-${event.tool}`, "A note.", { lifetime: "once" }), block(`state-${event.tool}`)],
});

test("state stops growing over 10,000 events that each change it", async () => {
  const { root, engine } = onDisk(
    { "cuecard.yaml": "budget: { maxTokens: 2000 }\nplugins:\n  p:\n" },
    { plugins: [busy] },
  );
  const measure = () => {
    const names = readdirSync(join(root, ".cuecard"), { recursive: true, encoding: "utf8" });
    const sizes = names.map((name) => statSync(join(root, ".cuecard", name)).size);
    return {
      files: names.length,
      bytes: sizes.reduce((sum, size) => sum + size),
      longest: statSync(join(root, ".cuecard/conversations/long.json")).size,
    };
  };
  let half = { longest: 0 };
  for (let index = 0; index < 10_000; index++) {
    const send = sender(engine, index % 2 === 0 ? "long" : `short-${index >> 4}`);
    await send(index % 1000 === 0 ? "compacted" : "before-tool", {
      tool: `t${index + 10_000}`,
      agent: index % 50 === 2 ? `child-${index}` : "main",
    });
    if (index === 4999) half = measure();
  }
  const { files, bytes, longest } = measure();
  expect(files).toBeLessThan(1100);
  expect(bytes).toBeLessThan(4 * 2 ** 20);
  expect(longest).toBeLessThanOrEqual(half.longest * 1.02);
}, 400_000);

test("a ledger expires after thirty days, and users' data never does", async () => {
  const { root, engine, send } = onDisk({ "cuecard.yaml": "", ".cuecard/cache/swept": "" });
  await engine.inject({ name: "Note", content: "Stays." });
  await send("start");
  for (const name of readdirSync(join(root, ".cuecard"), { recursive: true, encoding: "utf8" }))
    utimesSync(join(root, ".cuecard", name), 0, 0);
  expect((await sender(engine, "two")("start")).context).toContain("Stays.");
  expect(readdirSync(join(root, ".cuecard/conversations"))).toEqual(["two.json"]);
});

test("a conversation that starts 500 subagents keeps its own ledger", async () => {
  const { root, engine, send } = onDisk({ "cuecard.yaml": "blocks: [{ name: Note, content: Once. }]" });
  expect((await send("start")).context).toContain("Once.");
  for (let index = 0; index < 500; index++) await send("start", { agent: `child-${index}` });
  // The daily sweep is then due.
  rmSync(join(root, ".cuecard/cache/swept"), { force: true });
  await sender(engine, "other")("start");
  expect(readdirSync(join(root, ".cuecard/conversations")).length).toBeLessThan(400);
  expect((await send("prompt")).context).toBe("");
});

test("after a failed commit, saving resumes once the state directory is repaired", async () => {
  const counter = plugin("p", { observe: ({ state }) => state.worktree.set((state.worktree.get() ?? 0) + 1) });
  const { root, write, send } = onDisk({ "cuecard.yaml": "plugins: { p: }" }, { plugins: [counter] });
  const [directory, aside] = [join(root, ".cuecard"), join(root, "aside")];
  await send("start");
  renameSync(directory, aside);
  write({ ".cuecard": "a file" });
  expect((await send("prompt")).diagnostics).toMatchObject([{ code: "state_unwritable" }]);
  rmSync(directory);
  renameSync(aside, directory);
  await send("prompt");
  await send("prompt");
  expect(JSON.parse(readFileSync(join(directory, "data/p.json"), "utf8")).value).toBeGreaterThanOrEqual(3);
});
