import { expect, test } from "vitest";
import { attachAdapter } from "./support/adapter.ts";

// The real hosts are in packages/e2e. These tests cover what a user can do only on a host's screen.

async function startPi(messages: object[] = []) {
  const handlers = {};
  const { events } = await attachAdapter("pi", { on: (name, handler) => Object.assign(handlers, { [name]: handler }) });
  const sessionManager = { getSessionId: () => "one", buildSessionProjection: () => ({ messages }) };
  /** Gives the events that one of pi's makes. */
  return async (name: string, event: object = {}) => {
    await handlers[name](event, { cwd: "/", sessionManager });
    return events.splice(0);
  };
}

const user = (timestamp: number, text: string) => ({ role: "user", timestamp, content: [{ type: "text", text }] });

test("pi: a prompt is told once, also while the agent works, and an extension's is not the user's", async () => {
  const emit = await startPi();
  await emit("input", { text: "First", source: "interactive" });
  expect(await emit("before_agent_start", { prompt: "First" })).toMatchObject([{ prompt: "First", typed: true }]);
  expect(await emit("message_end", { message: user(1, "First") })).toEqual([]);
  await emit("input", { text: "Go on", source: "extension", streamingBehavior: "followUp" });
  await emit("input", { text: "Use tabs", source: "interactive", streamingBehavior: "steer" });
  expect(await emit("message_end", { message: user(2, "Use tabs") })).toMatchObject([
    { prompt: "Use tabs", typed: true },
  ]);
  expect(await emit("message_end", { message: user(3, "Go on") })).toMatchObject([{ prompt: "Go on", typed: false }]);
});

test("pi: a move back in the tree is a rewind, also to an earlier summary, and is told once", async () => {
  const summary = (timestamp: number) => ({ role: "compactionSummary", timestamp });
  const messages = [user(1, "First"), user(2, "Second")];
  const emit = await startPi(messages);
  const change = async (name: string, ...next: object[]) => {
    messages.splice(0, messages.length, ...next);
    const events = [...(await emit(name)), ...(await emit("context", { messages }))];
    return events.map(({ cause, keptPrompts }) => [cause, keptPrompts]);
  };
  expect(await emit("session_start", { reason: "startup" })).toMatchObject([{ source: "resume" }]);
  await emit("context", { messages });
  expect(await change("session_tree", user(1, "First"))).toEqual([["rewind", ["First"]]]);
  expect(await change("session_compact", summary(3), user(4, "Third"))).toEqual([["compaction", ["Third"]]]);
  expect(await change("session_compact", summary(5))).toEqual([["compaction", []]]);
  expect(await change("session_tree", summary(3))).toEqual([["rewind", []]]);
});

test("pi: a command that timed out has its output and no exit code", async () => {
  const emit = await startPi();
  const content = [{ type: "text", text: "waiting\n\nCommand timed out after 5 seconds" }];
  const [event] = await emit("tool_result", { toolName: "bash", input: { command: "x" }, content, isError: true });
  expect([event.output, event.exitCode, event.succeeded]).toEqual(["waiting", undefined, false]);
});

test("OpenCode: an approved plan is named, and a command that was cut short has failed", async () => {
  const text = "The plan at .opencode/plans/a.md has been approved, you can now edit files. Execute the plan";
  const session = { messages: async () => ({ data: [{ parts: [{ type: "text", synthetic: true, text }] }] }) };
  const { hooks, events } = await attachAdapter("opencode", { directory: "/project", client: { session } });
  await hooks["tool.execute.after"]({ tool: "plan_exit", sessionID: "one" }, {});
  const output = "waiting\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>";
  await hooks["tool.execute.after"]({ tool: "bash", sessionID: "one" }, { output, metadata: { exit: null } });
  expect(events).toMatchObject([
    { approvedPlan: "/project/.opencode/plans/a.md" },
    { output: "waiting", succeeded: false },
  ]);
});
