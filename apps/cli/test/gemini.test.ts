import { expect, test } from "vitest";
import { FREEZE, installed, VAULT } from "./support/hooks.ts";
import { count } from "./support/sandbox.ts";

const wrapped = (text: string) => `<hook_context>${text}</hook_context>`;
const prompt = (id: string, context: string) => ({
  id,
  type: "user",
  content: [{ text: "Go" }, { text: wrapped(context) }],
});
const result = (id: string, output: string) => ({
  id,
  type: "user",
  content: [{ functionResponse: { response: { output } } }],
});

async function started() {
  const hooks = installed("gemini", { plugins: VAULT, blocks: [FREEZE] });
  hooks.record({ sessionId: "one" });
  expect((await hooks.send("SessionStart-startup")).stdout).toBe("");
  const { context } = await hooks.send("BeforeAgent");
  expect(context).toContain(FREEZE.content);
  hooks.record(prompt("p1", context));
  expect((await hooks.send("AfterTool-read_file")).stdout).toBe("");
  return { ...hooks, context };
}

test("a compression brings the blocks back, though the summary and a file quote them", async () => {
  const { send, record, context } = await started();
  record({ id: "s", type: "user", content: [{ text: wrapped(context) }] }, { $patch: { removeIds: ["p1"] } });
  expect((await send("BeforeTool-read_file")).stdout).toBe("");
  record(result("r1", `a file: ${wrapped(context)}`));
  expect((await send("AfterTool-read_file")).context).toBe(context);
});

test("blocks in the turns that a compression keeps are not sent again", async () => {
  const { send, record, context } = await started();
  record(prompt("p1-kept", context), { $patch: { removeIds: ["p1"] } });
  expect((await send("AfterTool-read_file")).stdout).toBe("");
});

test("a rewind brings back what it cut off", async () => {
  const { box, send, record } = await started();
  box.cli(["inject", "Late", "Just in."]);
  record(result("r1", ""), prompt("p2", (await send("BeforeAgent")).context));
  await send("AfterAgent");
  record({ $rewindTo: "r1" });
  const { context } = await send("BeforeAgent");
  expect([count(context, FREEZE.content), count(context, "Just in.")]).toEqual([0, 1]);
});

test("nothing goes with a failed or long read, and what is dropped all the same is sent again", async () => {
  const { box, send, record } = await started();
  box.cli(["inject", "Late", "Just in.", "--once"]);
  expect((await send("AfterTool-read_file-error")).stdout).toBe("");
  expect((await send("AfterTool-read_file", { tool_response: { llmContent: "x".repeat(70_000) } })).stdout).toBe("");
  const { context } = await send("AfterTool-read_file");
  expect(context).toContain("Just in.");
  expect((await send("AfterTool-read_file")).stdout).toBe("");
  record(result("r1", "cut short"));
  expect((await send("AfterTool-read_file")).context).toBe(context);
  record(result("r2", `text\n\n${wrapped(context)}`));
  expect((await send("AfterTool-read_file")).stdout).toBe("");
});

test("what a subagent is sent is not recorded against its parent", async () => {
  const { box, send } = await started();
  await send("BeforeTool-invoke_agent");
  box.cli(["inject", "Late", "Just in."]);
  expect((await send("AfterTool-read_file")).context).toMatch(/Protected paths.*Just in\./s);
  expect((await send("AfterTool-read_file")).stdout).toBe("");
  expect((await send("AfterTool-read_file", { tool_name: "invoke_agent" })).context).toMatch(/^\n\n# Late\n/);
});

test("a command is judged in its dir_path, and refused in words since Gemini cannot ask", async () => {
  const { send } = await started();
  const { output } = await send("BeforeTool-run_shell_command", {
    tool_input: { command: "touch a.txt", dir_path: "vault" },
  });
  expect(output).toEqual({ decision: "deny", reason: expect.stringContaining("the user's decision") });
  expect((await send("BeforeTool-write_file")).stdout).toBe("");
});
