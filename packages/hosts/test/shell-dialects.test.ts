import { describeToolCall, HOST_DEFINITIONS, toolMatcher } from "@cuecard/hosts";
import { expect, onTestFinished, test, vi } from "vitest";

function pretendPlatform(platform: string) {
  const real = process.platform;
  Object.defineProperty(process, "platform", { value: platform });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: real }));
}

test.each([
  ["claude-code", "PowerShell", "linux", "powershell"],
  ["claude-code", "Bash", "win32", undefined],
  ["pi", "powershell", "linux", "powershell"],
  ["pi", "bash", "win32", undefined],
  ["codex", "Bash", "win32", "powershell"],
  ["codex", "Bash", "darwin", undefined],
  ["gemini", "run_shell_command", "win32", "powershell"],
  ["gemini", "run_shell_command", "linux", undefined],
  ["opencode", "bash", "win32", "powershell"],
  ["opencode", "bash", "linux", undefined],
  ["kilo", "background_process", "win32", "powershell"],
])("%s's tool %s is hooked, and on %s its dialect is %s", (id, tool, platform, dialect) => {
  const { tools } = HOST_DEFINITIONS.find(({ capabilities }) => capabilities.id === id);
  pretendPlatform(platform);
  expect(describeToolCall(tools, tool, { command: "ls" }).action).toEqual({ command: "ls", dialect });
  expect(tool).toMatch(new RegExp(toolMatcher(tools, "before")));
});

test.each([
  ["linux", {}, { command: "del a.txt" }],
  ["win32", {}, { command: "cmd /c 'del a.txt'" }],
  ["win32", { MSYSTEM: "MINGW64" }, { command: "del a.txt" }],
  ["win32", { ComSpec: "C:\\Tools\\pwsh.exe" }, { command: "del a.txt", dialect: "powershell" }],
])("on %s with the variables %j, Qwen Code's command becomes %j", async (platform, env, action) => {
  const adapter = await HOST_DEFINITIONS.find(({ capabilities }) => capabilities.id === "qwen-code").adapter();
  const call = { tool_name: "monitor", tool_input: { command: "del a.txt" } };
  const payload = { session_id: "one", hook_event_name: "PreToolUse", ...call };
  const send = vi.fn(async () => ({ context: "", reason: "", messages: [] }));
  pretendPlatform(platform);
  await adapter.parse({ payload, env, cwd: "/" }).handler({ getMemory: () => ({}), send });
  expect(send.mock.lastCall[0].event.action).toEqual(action);
});
