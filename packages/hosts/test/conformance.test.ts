import { readFileSync } from "node:fs";
import { HOST_DEFINITIONS } from "@cuecard/hosts";
import { checkHost } from "@cuecard/hosts/conformance";
import { expect, test } from "vitest";

const PROJECT = "/home/user/project";
const command = (text: string) => ({ kind: "before-tool", action: { command: text } });

/** What each recorded payload must become. */
const EVENTS = {
  "claude-code": {
    "SessionStart-startup": { kind: "start", source: "new" },
    "SessionStart-compact": { kind: "compacted" },
    UserPromptSubmit: { kind: "prompt", typed: true },
    "UserPromptSubmit-task-notification": { kind: "prompt", typed: false },
    "PreToolUse-Read": { kind: "before-tool", action: { reads: [`${PROJECT}/src/a.ts`] } },
    "PreToolUse-Write": { kind: "before-tool", action: { effect: "changes" } },
    "PostToolUseFailure-Bash": { kind: "after-tool", succeeded: false },
    Stop: { kind: "stop", repeated: false },
    SessionEnd: undefined,
  },
  codex: {
    "SessionStart-startup": { kind: "start", source: "new" },
    UserPromptSubmit: { kind: "prompt", typed: true },
    "PreToolUse-Bash": command("ls src"),
    "PreToolUse-apply_patch-multi": { kind: "before-tool", action: { effect: "changes" } },
    PostCompact: { kind: "compacted" },
    Stop: { kind: "stop" },
  },
  gemini: {
    "SessionStart-startup": { kind: "start", source: "new" },
    BeforeAgent: { kind: "prompt", typed: true },
    "BeforeTool-run_shell_command": command("echo hi"),
    "AfterTool-read_file": { kind: "after-tool", succeeded: true },
    "AfterTool-read_file-error": { kind: "after-tool", succeeded: false },
    AfterAgent: { kind: "stop" },
  },
  copilot: {
    "SessionStart-new": { kind: "start", source: "new" },
    SubagentStart: { kind: "start", source: "new" },
    UserPromptSubmit: { kind: "prompt", typed: true, planMode: false },
    "UserPromptSubmit-plan": { kind: "prompt", prompt: "Plan it.", planMode: true },
    "UserPromptSubmit-subagent": { kind: "prompt", typed: false },
    "PreToolUse-Write": { kind: "before-tool", action: { writes: [`${PROJECT}/src/c.ts`] } },
    "PreToolUse-Edit": { kind: "before-tool", action: { writes: [`${PROJECT}/src/a.ts`] } },
    "PreToolUse-Edit-patch": { kind: "before-tool", action: { writes: ["src/a.ts", "src/c.ts"] } },
    "PreToolUse-Bash": command("ls src"),
    "PreToolUse-Grep": { kind: "before-tool", action: { searches: ["src"] } },
    "PreToolUse-mcp": { kind: "before-tool", action: { effect: "unknown" } },
    "PostToolUse-Bash-failed": {
      kind: "after-tool",
      succeeded: false,
      exitCode: 2,
      output: "ls: cannot access 'none': No such file or directory",
    },
    "PostToolUseFailure-Read": { kind: "after-tool", succeeded: false },
    "PreCompact-manual": { kind: "compacted", cause: "compaction" },
    "Stop-active": { kind: "stop", repeated: true },
    SessionEnd: undefined,
    "camel-preToolUse-edit": undefined,
  },
  "qwen-code": {
    "SessionStart-startup": { kind: "start", source: "new" },
    "SessionStart-resume": { kind: "start", source: "resume", planMode: true },
    SubagentStart: { kind: "start", source: "new" },
    UserPromptSubmit: { kind: "prompt", prompt: "First prompt.", typed: true, planMode: false },
    "UserPromptSubmit-plan": { kind: "prompt", planMode: true },
    "PreToolUse-read_file-subagent": { kind: "before-tool", action: { reads: [`${PROJECT}/src/b.ts`] } },
    "PreToolUse-write_file": { kind: "before-tool", action: { writes: [`${PROJECT}/src/c.ts`] } },
    "PreToolUse-edit": { kind: "before-tool", action: { writes: [`${PROJECT}/src/a.ts`] } },
    "PreToolUse-grep_search": { kind: "before-tool", action: { searches: ["."] } },
    "PreToolUse-run_shell_command": command("ls src"),
    "PreToolUse-monitor": command("echo viatoolcall"),
    "PostToolUse-run_shell_command": { kind: "after-tool", succeeded: true, exitCode: 0, output: "a.ts  b.ts  c.ts" },
    "PostToolUse-run_shell_command-background": { kind: "after-tool", succeeded: true, exitCode: undefined },
    "PostToolUseFailure-run_shell_command": { kind: "after-tool", succeeded: false, exitCode: 1, output: "" },
    PostCompact: { kind: "compacted", cause: "compaction", keptPrompts: [] },
    "Stop-active": { kind: "stop", repeated: true, lastMessage: "done", window: 200_000 },
    SubagentStop: undefined,
  },
  // These were not recorded. They have invented values, in the shapes that Cursor's docs and its users give.
  cursor: {
    sessionStart: { kind: "start", source: "new" },
    beforeSubmitPrompt: { kind: "prompt", typed: true },
    "preToolUse-Read": { kind: "before-tool", action: { reads: [`${PROJECT}/src/a.ts`] } },
    "preToolUse-Write": { kind: "before-tool", action: { writes: [`${PROJECT}/src/a.ts`] } },
    "preToolUse-Shell": { ...command("ls src"), cwd: PROJECT },
    "postToolUse-Shell": { kind: "after-tool", exitCode: 0, output: "a.ts\nb.ts\n" },
    "postToolUseFailure-Shell": { kind: "after-tool", succeeded: false },
    preCompact: { kind: "compacted", window: 200_000 },
    stop: { kind: "stop", repeated: false },
    afterFileEdit: undefined,
  },
};

function recordedFor(id: string) {
  return Object.entries(EVENTS[id] ?? {}).map(([name, event]) => {
    const file = new URL(`../../../apps/cli/test/fixtures/payloads/${id}/${name}.json`, import.meta.url);
    return { name, event, payload: JSON.parse(readFileSync(file, "utf8")) };
  });
}

test.each(HOST_DEFINITIONS.map((host) => [host.capabilities.id, host]))(
  "%s conforms on its recorded payloads",
  async (id, host) => {
    expect(await checkHost(host, recordedFor(id))).toEqual([]);
  },
);

test("Copilot conforms on the payloads that VS Code's docs describe", async () => {
  const copilot = HOST_DEFINITIONS.find(({ capabilities }) => capabilities.id === "copilot");
  const common = { timestamp: "2026-06-01T10:00:00Z", cwd: PROJECT, session_id: "one", transcript_path: "/one.jsonl" };
  const describe = (name, fields, event) => ({ name, payload: { ...common, hook_event_name: name, ...fields }, event });
  const call = (tool, input, action) =>
    describe("PreToolUse", { tool_name: tool, tool_input: input }, { kind: "before-tool", action });
  const problems = await checkHost(copilot, [
    describe("SessionStart", { source: "new" }, { kind: "start" }),
    describe("UserPromptSubmit", { prompt: "Hi" }, { kind: "prompt", prompt: "Hi" }),
    call("create_file", { filePath: "a" }, { writes: ["a"] }),
    call("editFiles", { files: ["a", "b"] }, { writes: ["a", "b"] }),
    call(
      "multi_replace_string_in_file",
      { replacements: [{ filePath: "a" }, { filePath: "b" }] },
      { writes: ["a", "b"] },
    ),
    call("run_in_terminal", { command: "ls" }, { command: "ls" }),
    describe("PostToolUse", { tool_name: "read_file", tool_response: "text" }, { kind: "after-tool" }),
    describe("Stop", { stop_hook_active: false }, { kind: "stop" }),
  ]);
  expect(problems).toEqual([]);
});

test("the kit names a lost refusal, a wrong event and an installer that leaves something behind", async () => {
  const [sound] = HOST_DEFINITIONS;
  const adapter = await sound.adapter();
  const mute = (request) => {
    const call = adapter.parse(request);
    return call && { ...call, handler: async (conversation) => void (await call.handler(conversation)) };
  };
  const faulty = {
    ...sound,
    adapter: async () => ({ ...adapter, parse: mute }),
    installer: async () => ({ patches: [{ file: "a.json", add: () => "entry", remove: (text) => text }] }),
  };
  const recorded = recordedFor("claude-code").map((each) =>
    each.name === "Stop" ? { ...each, event: { kind: "prompt" } } : each,
  );
  expect(await checkHost(faulty, recorded)).toEqual(
    expect.arrayContaining([
      "Uninstalling leaves something in a.json.",
      "PreToolUse-Write: a refusal is lost.",
      "UserPromptSubmit: context is lost.",
      expect.stringContaining("Stop: its event is"),
    ]),
  );
});
