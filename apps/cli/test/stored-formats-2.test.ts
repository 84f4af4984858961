import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { hashText } from "@cuecard/core";
import { expect, test } from "vitest";
import { hooksOf } from "./support/hooks.ts";
import { DIST, sandbox } from "./support/sandbox.ts";

/**
 * A home and a project as the second release left them, and the time at which it did. The project has had a
 * conversation and two linked worktrees. Never change the file: add another beside it.
 */
const STORED = JSON.parse(readFileSync(new URL("fixtures/state-2.json", import.meta.url), "utf8"));

/** The stored files in a sandbox whose clock starts where theirs stopped, so that nothing has expired. */
function opened() {
  const box = sandbox();
  const fill = (text: string) =>
    text.replaceAll("<base>", box.base).replaceAll("<dist>", DIST).replaceAll("<node>", process.execPath);
  for (const [stored, content] of Object.entries(STORED.files)) {
    const name = `../${stored.replace("<clone>", hashText(join(box.root, ".git")))}`;
    box.write({ [name]: typeof content === "string" ? fill(content) : Buffer.from(content.base64, "base64") });
    utimesSync(join(box.root, name), new Date(STORED.savedAt), new Date(STORED.savedAt));
  }
  box.write({ "../clock.cjs": `const { now } = Date; Date.now = () => now() - ${Date.now() - STORED.savedAt};` });
  box.env.NODE_OPTIONS = `--require ${join(box.base, "clock.cjs")}`;
  return box;
}

test("tasks open with their holders, and so do those of removed worktrees", () => {
  const box = opened();
  expect(box.json("todo", "list")).toMatchObject({
    todos: [
      { id: 1, text: "Ship it", status: "in_progress" },
      { id: 2, text: "Write the migration", status: "in_progress" },
      { id: 3, text: "Tidy up", status: "pending" },
    ],
    status: [],
  });
  expect(box.json("todo", "start", "1").status).toMatchObject([{ code: "todo_held" }]);
  // The other removed worktree's task has been restored already.
  const removed = box.json("todo", "list", "--all").todos.filter((todo) => todo.removed);
  expect(removed.map(({ text }) => text)).toEqual(["Write the migration", "Update the docs"]);
});

test("a task that was taken over in another worktree is given up at the holder's next event", async () => {
  const box = opened();
  const { context } = await hooksOf(box, "claude-code").send("UserPromptSubmit");
  expect(context).toContain("#2 Write the migration (in progress in another conversation");
});

test.each([
  ["in place", {}],
  ["after git clean", { ".cuecard": null }],
])("a recap and its notes open whole, %s", (_, changes) => {
  const box = opened();
  box.write(changes);
  const { stdout, stderr } = box.cli(["recap", "show", "one"]);
  expect(stderr).toBe("");
  for (const part of [
    "Never touch the billing tables. 退款",
    "Keep the old endpoint working.",
    "src/early.ts",
    "src/refund.ts",
    "FAIL refund.test.ts: expected 3 to be 4",
    "Amounts are cents",
    "Ask before a deploy",
  ]) {
    expect(stdout).toContain(part);
  }
  const { notes } = box.json("note", "list");
  expect(notes.map(({ id, author }) => `${id} ${author}`).sort()).toEqual(["1 agent", "2 user"]);
});

test("a command that an agent had announced is still known as the agent's", () => {
  const box = opened();
  box.json("note", "add", "Pending");
  expect(box.json("note", "list").notes).toContainEqual(expect.objectContaining({ id: 3, author: "agent" }));
});

test("the clone's blocks and plan mode, an added protection and an allowance all hold", () => {
  const box = opened();
  const { blocks } = box.json("inject", "--list");
  expect(blocks.sort((one, other) => one.name.localeCompare(other.name))).toMatchObject([
    { name: "Finding", content: "Flaky.", setBy: "agent" },
    { name: "Freeze", content: "Do not deploy.", all: true, setBy: "user", until: expect.any(String) },
  ]);
  const explain = (path: string) => box.json("explain", "--write", path);
  expect(explain("a.ts").decision).toBe("deny");
  box.json("plan", "off", "--all");
  expect(explain("src/legacy/a.ts").reasons.join()).toContain("It is being rewritten.");
  expect([explain("vault/open").decision, explain("vault/shut").decision]).toEqual(["none", "ask"]);
});

test("a running conversation is known, gets nothing twice, and keeps its guards when the config breaks", async () => {
  const box = opened();
  expect(box.json("status").conversations).toContainEqual(
    expect.objectContaining({ host: "claude-code", compactions: 1 }),
  );
  box.write({ "cuecard.yaml": "plugins: [" });
  const { send } = hooksOf(box, "claude-code");
  const { context, message } = await send("UserPromptSubmit");
  expect(context).not.toMatch(/Indent with two spaces|The clone is trusted|vault\/\*\*/);
  expect(message).not.toMatch(/damaged|newer/);
  expect((await send("SessionStart-compact")).context).toContain("vault/**");
});

test("the map and its search index answer a prompt with no update", async () => {
  const box = opened();
  const { send } = hooksOf(box, "claude-code", { session: "new" });
  const { context } = await send("UserPromptSubmit", { prompt: "refundOrder pays back too much money" });
  expect(context).toContain("src/refund.ts:2 refundOrder");
});

test("a global install runs, trusts the clone, and is taken back to the bytes that it found", async () => {
  const box = opened();
  const { hooks } = JSON.parse(box.read("../home/.claude/settings.json"));
  const { payload, env } = hooksOf(box, "claude-code", { session: "new" });
  const input = JSON.stringify(payload("SessionStart-startup"));
  box.write({ ".claude": null });
  const { stdout } = await box.start(["sh", "-c", hooks.SessionStart[0].hooks[0].command], { input, env }).ended;
  expect(stdout).toContain("Indent with two spaces.");
  expect(stdout).toContain("The clone is trusted.");

  box.json("trust", "--remove");
  expect(readdirSync(join(box.home, ".local/state/cuecard/trusted"))).toEqual([]);
  box.json("uninstall", "--global");
  expect(box.read("../home/.claude/settings.json")).toBe('{ "hooks": {} }\n');
});
