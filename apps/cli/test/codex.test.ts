import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { FREEZE, hooksOf, installed, VAULT } from "./support/hooks.ts";
import { count } from "./support/sandbox.ts";

const protect = (path: string) => ({ plugins: { "protected-paths": { paths: [path] } } });
const turn = (kind: string) => ({
  type: "event_msg",
  payload: { type: "task_started", collaboration_mode_kind: kind },
});

test.each(["src/d.ts", "src/a.ts", "src/e.ts", "src/b.ts"])(
  "a patch that adds, moves or deletes %s is refused",
  async (path) => {
    const { box, send } = installed("codex", protect(path));
    await send("SessionStart-startup");
    const { output, reason } = await send("PreToolUse-apply_patch-multi");
    expect(output).toEqual({
      hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
    });
    expect(reason).toContain(`allow ${box.root}/${path}`);
  },
);

test("a patch through the shell is refused until the user allows the path, and an agent cannot", async () => {
  const { box, send } = installed("codex", protect("src/f.ts"));
  const { decision, reason } = await send("PreToolUse-Bash-patch");
  expect(decision).toBe("deny");
  const command = reason.split("they run: ")[1];
  expect((await send("PreToolUse-Bash", { tool_input: { command } })).reason).toContain("Only the user may run");
  expect((await box.start(["sh", "-c", command], { input: "" }).ended).status).toBe(0);
  expect((await send("PreToolUse-Bash-patch")).decision).toBeUndefined();
});

test("the cap counts bytes", async () => {
  const blocks = ["一", "二"].map((name) => ({ name, content: name.repeat(3000) }));
  const { send } = installed("codex", { blocks });
  for (const [index, event] of ["SessionStart-startup", "UserPromptSubmit"].entries()) {
    const { context } = await send(event);
    expect(Buffer.byteLength(context)).toBeLessThanOrEqual(10_000);
    expect(context).toContain(blocks[index].content);
  }
});

test.each(["SessionStart-compact", "SessionStart-resume"])(
  "blocks come back once when %s follows a compaction",
  async (event) => {
    const { send } = installed("codex", { blocks: [FREEZE] });
    await send("SessionStart-startup");
    expect((await send("PostCompact")).stdout).toBe("");
    expect(count((await send(event)).context, FREEZE.content)).toBe(1);
    expect((await send("UserPromptSubmit")).stdout).toBe("");
  },
);

test("blocks come once when a resumed conversation is compacted before its first prompt", async () => {
  const { send } = installed("codex", { blocks: [FREEZE] });
  await send("SessionStart-startup");
  let text = "";
  for (const event of ["PostCompact", "SessionStart-resume", "SessionStart-compact", "UserPromptSubmit"]) {
    text += (await send(event)).context;
  }
  expect(count(text, FREEZE.content)).toBe(1);
});

test("a subagent inherits its parent's blocks, and is sent none of them again", async () => {
  const { send } = installed("codex", { plugins: VAULT, blocks: [{ ...FREEZE, audience: "main" }] });
  await send("SessionStart-startup");
  expect((await send("SubagentStart")).stdout).toBe("");
});

test("plan mode is read from the transcript", async () => {
  const { send, record } = installed("codex", { plugins: { "plan-mode": null } });
  for (const [kind, decision] of [
    ["plan", "deny"],
    ["default", undefined],
  ]) {
    record(turn(kind));
    await send("UserPromptSubmit");
    expect((await send("PreToolUse-apply_patch-multi")).decision).toBe(decision);
  }
});

test("a fork from an earlier turn is sent only what that turn lacked", async () => {
  const { box, send, record, transcript } = installed("codex", { blocks: [FREEZE] });
  const context = (text: string) => ({
    type: "response_item",
    payload: {
      role: "developer",
      content: [{ text }],
      internal_chat_message_metadata_passthrough: { content_item_kinds: ["hooks.additional_context"] },
    },
  });
  record(context((await send("SessionStart-startup")).context));
  const history_base = { thread_id: "one", end_byte_offset: statSync(transcript).size };
  box.cli(["inject", "Late", "Just in."]);
  record(context((await send("UserPromptSubmit")).context));
  const fork = hooksOf(box, "codex", { session: "fork" });
  fork.record({ type: "session_meta", payload: { history_base } });
  const { context: text } = await fork.send("SessionStart-resume", { source: "fork" });
  expect([count(text, FREEZE.content), count(text, "Just in.")]).toEqual([0, 1]);
});

test("init and doctor say that the hooks wait for approval, and grant none", async () => {
  const { box } = installed("codex", {});
  for (const { status } of [box.json("init", "--host", "codex"), box.json("doctor")]) {
    expect(status).toContainEqual(
      expect.objectContaining({ code: "host_untrusted", severity: "warning", fix: expect.stringContaining("/hooks") }),
    );
  }
  expect(box.json("doctor").hosts).toContainEqual(
    expect.objectContaining({ id: "codex", installed: true, trusted: false }),
  );
  expect(box.has("../home/.codex")).toBe(false);
});
