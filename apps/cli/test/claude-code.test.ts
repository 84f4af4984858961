import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FREEZE, hooksOf, installed, VAULT } from "./support/hooks.ts";
import { count, DIST, sandbox } from "./support/sandbox.ts";

const at = (file_path: string) => ({ tool_input: { file_path } });
const CART_RULE = { ".cursor/rules/cart.mdc": "---\nglobs: cart/**\n---\nPrices are in cents.\n" };

describe("delivery", () => {
  test("of eight hooks at once, one delivers the rule", async () => {
    const { box, send } = installed("claude-code", { plugins: { rules: null } }, CART_RULE);
    await send("SessionStart-startup");
    const files = ["a", "a", "b", "c", "d", "e", "f", "g"].map((name) => `cart/${name}.ts`);
    box.write(Object.fromEntries(files.map((file) => [file, ""])));
    const round = (event: string) => Promise.all(files.map((file) => send(event, at(join(box.root, file)))));
    const replies = [...(await round("PreToolUse-Read")), ...(await round("PostToolUse-Read"))];
    expect(count(replies.map(({ context }) => context).join(""), "Prices are in cents.")).toBe(1);
    expect((await send("UserPromptSubmit")).stdout).toBe("");
  });

  test("a prompt and two resumes add nothing", async () => {
    const { send } = installed("claude-code", { plugins: VAULT, blocks: [FREEZE] });
    expect((await send("SessionStart-startup")).context).toMatch(
      /# Protected paths\n.*# Freeze\nNo upgrades\.\n\[cuecard:config\/freeze@[0-9a-f]{8}\]$/s,
    );
    for (const event of ["UserPromptSubmit", "SessionStart-resume", "SessionStart-resume", "UserPromptSubmit"]) {
      expect((await send(event)).stdout).toBe("");
    }
  });

  test("an entry that is registered twice delivers once", async () => {
    const { box, send } = installed("claude-code", { blocks: [FREEZE] });
    expect(box.json("init", "--host", "claude-code").files).toEqual([]);
    const replies = await Promise.all([send("SessionStart-startup"), send("SessionStart-startup")]);
    expect(count(replies.map(({ context }) => context).join(""), FREEZE.content)).toBe(1);
  });

  test.each(["compact", "clear"])("blocks come back once after %s", async (source) => {
    const { send } = installed("claude-code", { blocks: [FREEZE] });
    const first = await send("SessionStart-startup");
    await send("UserPromptSubmit");
    for (const _ of [1, 2]) expect((await send("SessionStart-compact", { source })).context).toBe(first.context);
    expect((await send("UserPromptSubmit")).stdout).toBe("");
  });

  test("a block sent in the round that a compaction keeps is not sent again", async () => {
    const { box, send } = installed("claude-code", { blocks: [FREEZE] });
    await send("SessionStart-startup");
    box.cli(["inject", "Late", "Just in."]);
    expect((await send("PostToolUse-Read")).context).toContain("Just in.");
    const { context } = await send("SessionStart-compact");
    expect([count(context, FREEZE.content), count(context, "Just in.")]).toEqual([1, 0]);
  });

  test("what does not fit is named, with where to read it, and follows whole", async () => {
    const blocks = ["A", "B", "C"].map((name) => ({ name, content: `${name} `.repeat(3000).trim() }));
    const { box, send } = installed("claude-code", { blocks });
    const first = await send("SessionStart-startup");
    expect(first.context.length).toBeLessThanOrEqual(10_000);
    expect(first.message).toContain("B, C");
    const [, path = ""] = /^- B: (.*)$/m.exec(first.context) ?? [];
    expect(box.read(path.slice(box.root.length)).trim()).toBe(blocks[1].content);
    const replies = [first, await send("UserPromptSubmit"), await send("PreToolUse-Read")];
    expect(replies.map(({ context }, index) => context.includes(blocks[index].content))).toEqual([true, true, true]);
    expect((await send("PostToolUse-Read")).stdout).toBe("");
  });

  test("another time and time zone give the same bytes", async () => {
    const box = sandbox({ "later.cjs": "const { now } = Date; Date.now = () => now() + 90 * 60_000;" });
    box.cli(["init", "--host", "claude-code"]);
    // The second conversation would be told of the first one's recap.
    box.cli(["remove", "recap"]);
    box.cli(["todo", "add", "Ship it"]);
    const later = { TZ: "Asia/Tokyo", NODE_OPTIONS: `--require ${join(box.root, "later.cjs")}` };
    const play = async (session: string, env: object) => {
      const { send } = hooksOf(box, "claude-code", { session });
      const events = ["SessionStart-startup", "UserPromptSubmit", "PreToolUse-Read", "SessionStart-compact"];
      const texts = [];
      for (const event of events) texts.push((await send(event, {}, env)).context);
      return texts;
    };
    const first = await play("first", {});
    expect(first[0]).toContain("Ship it");
    // A new conversation is otherwise told of the first one's recap.
    box.cli(["recap", "forget", "--all"]);
    expect(await play("second", later)).toEqual(first);
  });

  test("a subagent gets its own blocks once, and is stopped", async () => {
    const { box, send } = installed("claude-code", { plugins: VAULT, blocks: [{ ...FREEZE, audience: "main" }] });
    expect((await send("SessionStart-startup")).context).toContain(FREEZE.content);
    const child = { agent_id: "child" };
    const { context } = await send("SubagentStart", child);
    expect([count(context, "# Protected paths"), count(context, FREEZE.content)]).toEqual([1, 0]);
    const edit = await send("PreToolUse-Edit", { ...child, ...at(join(box.root, "vault/a.txt")) });
    expect(edit).toMatchObject({ decision: "ask", context: "" });
    expect((await send("PostToolUse-Read", child)).stdout).toBe("");
  });

  test("a job is named after a compaction only while it runs", async () => {
    const { send } = installed("claude-code", { plugins: { "background-work": null } });
    await send("SessionStart-startup");
    await send("PostToolUse-Bash-background");
    expect((await send("SessionStart-compact")).context).toContain("sleep 0.5");
    await send("UserPromptSubmit-task-notification");
    expect((await send("SessionStart-compact")).context).not.toContain("sleep 0.5");
  });
});

describe("after a rewind, a fork or a compaction", () => {
  const context = (uuid: string, parentUuid: string | null, text: string) => ({
    uuid,
    parentUuid,
    type: "attachment",
    attachment: { type: "hook_additional_context", content: [text] },
  });
  const prompt = (uuid: string, parentUuid: string) => ({ uuid, parentUuid, type: "user", message: { content: "Go" } });

  async function twoTurns() {
    const hooks = installed("claude-code", { blocks: [FREEZE] });
    const records = [context("start", null, (await hooks.send("SessionStart-startup")).context), prompt("p1", "start")];
    await hooks.send("UserPromptSubmit");
    hooks.box.cli(["inject", "Late", "Just in."]);
    records.push(prompt("p2", "p1"), context("c2", "p2", (await hooks.send("UserPromptSubmit")).context));
    hooks.record(...records);
    return { ...hooks, records };
  }

  test("after a rewind, only what was cut off comes again", async () => {
    const { send, record } = await twoTurns();
    record({ type: "last-prompt", leafUuid: "p1", rewound: true, cutUuid: "p2" });
    const { context: text } = await send("UserPromptSubmit");
    expect([count(text, FREEZE.content), count(text, "Just in.")]).toEqual([0, 1]);
    expect((await send("UserPromptSubmit")).stdout).toBe("");
  });

  test("a rewind whose record is written after the prompt is noticed at the first tool result", async () => {
    const { send, record } = await twoTurns();
    expect((await send("UserPromptSubmit")).stdout).toBe("");
    record({ type: "last-prompt", leafUuid: "p1", rewound: true, cutUuid: "p2" }, prompt("p3", "p1"));
    expect((await send("PostToolUse-Read")).context).toMatch(/^\n\n# Late\n/);
    for (const event of ["PostToolUse-Read", "Stop", "UserPromptSubmit"]) expect((await send(event)).stdout).toBe("");
  });

  test("a fork is sent nothing that it inherited", async () => {
    const { box, records } = await twoTurns();
    const fork = hooksOf(box, "claude-code", { session: "fork" });
    expect((await fork.send("SessionStart-resume", { source: "fork" })).stdout).toBe("");
    expect((await fork.send("UserPromptSubmit")).stdout).toBe("");
    fork.record(...records);
    box.cli(["inject", "Later", "New to both."]);
    expect((await fork.send("PostToolUse-Read")).context).toMatch(/^\n\n# Later\nNew to both\.\n\S+$/);
  });
});

describe("paths", () => {
  test("a protected path is stopped however it is spelled", async () => {
    const { box, send } = installed("claude-code", { plugins: VAULT }, { "vault/a.txt": "", "src/a.ts": "" });
    symlinkSync("vault", join(box.root, "shortcut"));
    symlinkSync("vault/new.txt", join(box.root, "dangling"));
    symlinkSync(box.root, join(box.base, "alias"));
    const stopped = [
      "src/../vault/a.txt",
      "shortcut/a.txt",
      "shortcut/x/b.txt",
      "dangling",
      "../alias/vault/a.txt",
      "Vault/A.TXT",
      "vault\\keys\\a.txt",
    ];
    const own = ["cuecard.yaml", ".cuecard/data/todos.json", ".git/cuecard/hook", ".claude/settings.json"];
    for (const path of [...stopped, ...own, "vaulted/a.txt"]) {
      const { decision } = await send("PreToolUse-Write", at(`${box.root}/${path}`));
      expect([path, decision]).toEqual([path, path === "vaulted/a.txt" ? undefined : "ask"]);
    }
    expect((await send("PreToolUse-Read", at(join(box.root, "vault/a.txt")))).decision).toBeUndefined();
  });

  test("after a cd, also out of the project, the conversation and its guards are the same", async () => {
    const { box, send } = installed("claude-code", { plugins: VAULT }, { "src/ui/a.ts": "" });
    await send("SessionStart-startup");
    const shell = (cwd: string, command: string) => send("PreToolUse-Bash", { cwd, tool_input: { command } });
    expect(await shell(join(box.root, "src/ui"), "touch ../../vault/a.txt")).toMatchObject({
      decision: "ask",
      context: "",
    });
    expect(await shell(box.home, "touch ../project/vault/a.txt")).toMatchObject({ decision: "ask", context: "" });
  });

  test("cuecard and the project may lie under any name", async () => {
    const folder = "side work (old) & new's $HOME";
    const box = sandbox({ "cuecard.yaml": { blocks: [FREEZE] } }, { folder: `${folder}/project` });
    const dist = join(box.base, folder, "cuecard");
    cpSync(DIST, dist, { recursive: true, filter: (path) => !path.includes(".cache") });
    box.cli(["init", "--host", "claude-code", "--host", "codex"], { dist });
    for (const host of ["claude-code", "codex"] as const) {
      expect((await hooksOf(box, host, { session: host }).send("SessionStart-startup")).context).toContain(
        FREEZE.content,
      );
    }
  });

  test("a linked worktree inside the checkout goes by its own config, with no init of its own", async () => {
    const { box } = installed("claude-code", { plugins: VAULT, blocks: [{ name: "style", content: "Tabs." }] });
    box.commit();
    box.git("worktree", "add", "--quiet", "trees/fix");
    box.write({ "trees/fix/cuecard.yaml": { plugins: VAULT, blocks: [{ name: "style", content: "Spaces." }] } });
    const root = join(box.root, "trees/fix");
    const { send } = hooksOf(box, "claude-code", { root });
    const { context } = await send("SessionStart-startup");
    expect([count(context, "Spaces."), count(context, "Tabs.")]).toEqual([1, 0]);
    expect((await send("PreToolUse-Write", at(join(root, "vault/a.txt")))).decision).toBe("ask");
    expect(box.has("trees/fix/.cuecard/conversations")).toBe(true);
  });

  test("started in one app of a monorepo, only its rule arrives", async () => {
    const rule = { ".cursor/rules/shop.mdc": "---\nglobs: apps/shop/**\n---\nShop rule.\n" };
    const { box } = installed("claude-code", { plugins: { rules: null } }, rule);
    for (const app of ["shop", "blog"]) {
      box.write({ [`apps/${app}/package.json`]: {}, [`apps/${app}/src/a.ts`]: "" });
      const cwd = join(box.root, "apps", app);
      const { send } = hooksOf(box, "claude-code", { session: app });
      let text = "";
      for (const event of ["SessionStart-startup", "PreToolUse-Read", "PostToolUse-Read"]) {
        text += (await send(event, { cwd, ...at(join(cwd, "src/a.ts")) }, { CLAUDE_PROJECT_DIR: cwd })).context;
      }
      expect(count(text, "Shop rule.")).toBe(app === "shop" ? 1 : 0);
    }
  });

  test("a project without git works too", async () => {
    const box = sandbox({ "cuecard.yaml": { blocks: [FREEZE] } }, { git: false });
    box.cli(["init", "--host", "claude-code"]);
    expect((await hooksOf(box, "claude-code").send("SessionStart-startup")).context).toContain(FREEZE.content);
  });
});

test("a conversation leaves git's status and refs as they were", async () => {
  const folders = ["a", "b", "c", "d", "e"];
  const box = sandbox(Object.fromEntries(folders.map((folder) => [`${folder}/x.ts`, ""])));
  mkdirSync(join(box.root, ".spec"));
  box.cli(["init", "--host", "claude-code"]);
  box.commit();
  const refs = box.git("for-each-ref");
  const { send } = hooksOf(box, "claude-code");
  await send("SessionStart-startup");
  for (const folder of folders) await send("PostToolUse-Read", at(join(box.root, folder, "x.ts")));
  await send("SessionStart-compact");
  await send("Stop");
  expect(box.git("status", "--porcelain", "--ignored").split("\n")).toEqual([
    "!! .claude/settings.local.json",
    "!! .cuecard/",
  ]);
  expect(box.git("for-each-ref")).toBe(refs);
});
