import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openAdapter } from "./support/adapter.ts";

const pickOutcome = ([{ output, exitCode, succeeded }]) => ({ output, exitCode, succeeded });

describe("Claude Code", () => {
  const withResponse = (response: object) => ({ tool_response: response });

  test.each([
    ["PostToolUse-Bash", {}, { output: "a.ts\nb.ts\nc.ts", exitCode: 0, succeeded: true }],
    ["PostToolUse-Bash", withResponse({ stdout: "a", stderr: "b" }), { output: "a\nb", exitCode: 0, succeeded: true }],
    ["PostToolUse-Bash", withResponse({ stdout: "a", interrupted: true }), { output: "a", succeeded: false }],
    [
      "PostToolUse-Bash",
      withResponse({ stdout: "", returnCodeInterpretation: "No matches found" }),
      { output: "", succeeded: true },
    ],
    ["PostToolUse-Bash-background", {}, { succeeded: true }],
    ["PostToolUse-Read", {}, { succeeded: true }],
    [
      "PostToolUseFailure-Bash",
      {},
      { output: "cat: src/missing.ts: No such file or directory", exitCode: 1, succeeded: false },
    ],
    ["PostToolUseFailure-Bash", { error: "Exit code 2" }, { output: "", exitCode: 2, succeeded: false }],
    ["PostToolUseFailure-Bash", { error: "Command timed out" }, { output: "Command timed out", succeeded: false }],
  ])("%s with %j tells %j", async (name, changes, outcome) => {
    expect(pickOutcome(await openAdapter("claude-code").send(name, changes))).toEqual(outcome);
  });

  test("the end of a long output is read from the file that holds it", async () => {
    const { send, directory } = openAdapter("claude-code");
    const persistedOutputPath = join(directory, "output.txt");
    writeFileSync(persistedOutputPath, `first\n${"passed\n".repeat(50_000)}1 failed\n`);
    const [{ output }] = await send("PostToolUse-Bash", withResponse({ stdout: "first", persistedOutputPath }));
    expect([...new Set(output.split("\n"))]).toEqual(["first", "passed", "[…]", "1 failed", ""]);
  });

  test.each([
    [{ answers: { "Which?": "Tabs" } }, "Tabs"],
    [{ answers: { "Which?": "Tabs" }, annotations: { "Which?": { notes: "Not in YAML." } } }, "Tabs\nNot in YAML."],
    [{ answers: {}, questions: [{ question: "Which?" }], response: "Neither." }, "Neither."],
    [{ answers: { "Which?": "[No preference]" } }, undefined],
    [{ answers: { "Which?": "Closed" }, annotations: { "Which?": { unanswered: "dismissed" } } }, undefined],
    [{ answers: { "Which?": "Tabs" }, afkTimeoutMs: 60_000 }, undefined],
  ])("the question's result %j is the user's answer %j", async (response, answer) => {
    const changes = { tool_name: "AskUserQuestion", tool_input: {}, ...withResponse(response) };
    const [{ answers }] = await openAdapter("claude-code").send("PostToolUse-Bash", changes);
    expect(answers).toEqual(answer && [{ question: "Which?", answer }]);
  });

  test("an approved plan and the last message are told", async () => {
    const { send } = openAdapter("claude-code");
    const [{ approvedPlan }] = await send("PostToolUse-ExitPlanMode");
    expect(approvedPlan).toBe("/home/user/.claude/plans/plan-the-change-floating-emerson.md");
    expect(await send("Stop")).toMatchObject([{ lastMessage: "done" }]);
  });
});

describe("Codex", () => {
  const ended = (id: string, code: number) => ({
    type: "event_msg",
    payload: { type: "item_completed", item: { type: "CommandExecution", id, exit_code: code } },
  });

  test("a command's exit code is taken from its own record, and left out where there is none", async () => {
    const { send, record } = openAdapter("codex");
    record(ended("exec-1", 2), ended("exec-12", 0));
    const run = async (id: string) =>
      pickOutcome(await send("PostToolUse-Bash", { tool_use_id: id, tool_response: "text" }));
    expect(await run("exec-1")).toEqual({ output: "text", exitCode: 2, succeeded: false });
    expect(await run("exec-12")).toEqual({ output: "text", exitCode: 0, succeeded: true });
    expect(await run("exec-3")).toEqual({ output: "text", succeeded: true });
  });

  test.each([
    ["lines", "passed\n".repeat(100_000)],
    ["one line", "x".repeat(1_000_000)],
    ["wide characters", "語😀".repeat(20_000)],
  ])("a long output of %s keeps its start and end within 64 KB", async (_, middle) => {
    const note = "Warning: truncated output (original token count: 72224)\nTotal output lines: 50000\n\n";
    const [{ output }] = await openAdapter("codex").send("PostToolUse-Bash", { tool_response: `${note}A${middle}Z` });
    expect(Buffer.byteLength(output)).toBeLessThanOrEqual(64 * 1024);
    expect(output).toMatch(/^A[^\ufffd]+\n\[…\]\n[^\ufffd]+Z$/);
  });
});

describe("Gemini CLI", () => {
  const withResult = (text: string) => ({
    tool_response: { llmContent: `<untrusted_context>\n${text}\n</untrusted_context>` },
  });

  test.each([
    ["Output: hi\nProcess Group PGID: 7", { output: "hi", exitCode: 0, succeeded: true }],
    ["Output: (empty)\nExit Code: 2\nProcess Group PGID: 7", { output: "", exitCode: 2, succeeded: false }],
    [
      "Output: a\nExit Code: 1\nb\nProcess Group PGID: 7",
      { output: "a\nExit Code: 1\nb", exitCode: 0, succeeded: true },
    ],
    ["Output: a\nSignal: 9\nProcess Group PGID: 7", { output: "a", succeeded: false }],
    [
      "Command was cancelled by user before it could complete. Below is the output before it was cancelled:\na",
      { output: "a", succeeded: false },
    ],
    ["Command moved to background (PID: 7). Output hidden. Press Ctrl+B to view.", { succeeded: true }],
  ])("the shell's result %j tells %j", async (text, outcome) => {
    const events = await openAdapter("gemini").send("AfterTool-run_shell_command", withResult(text));
    expect(pickOutcome(events)).toEqual(outcome);
  });

  test.each([
    ["ask_user", '{"answers":{"1":"Tabs"}}', { answers: [{ question: "Which?", answer: "Tabs" }] }],
    ["ask_user", "User dismissed ask_user dialog without answering.", {}],
    [
      "exit_plan_mode",
      "Plan approved. Switching to Default mode.\n\nThe approved implementation plan is stored at: /plans/a b.md\nRead it.",
      { approvedPlan: "/plans/a b.md" },
    ],
    ["exit_plan_mode", "Plan rejected. User feedback: no\n\nThe plan is stored at: /plans/a.md", {}],
  ])("%s with the result %j tells %j", async (tool, llmContent, facts) => {
    const questions = [{ question: "Why?" }, { question: "Which?" }];
    const changes = { tool_name: tool, tool_input: { questions }, tool_response: { llmContent } };
    const [{ answers, approvedPlan }] = await openAdapter("gemini").send("AfterTool-read_file", changes);
    expect({ answers, approvedPlan }).toEqual(facts);
  });

  test("the last message is the last of all that the model said", async () => {
    const { send, record } = openAdapter("gemini");
    const stop = async (response: string) => (await send("AfterAgent", { prompt_response: response }))[0].lastMessage;
    expect(await stop("[no response text]")).toBeUndefined();
    expect(await stop("Looking.\nAll done.")).toBe("Looking.\nAll done.");
    record({ id: "g", type: "gemini", content: "All done." }, { $set: {} });
    expect(await stop("Looking.\nAll done.")).toBe("All done.");
  });
});
