import { describeToolCall, HOST_DEFINITIONS, toolMatcher } from "@cuecard/hosts";
import { expect, onTestFinished, test } from "vitest";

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
])("%s's tool %s is hooked, and on %s its dialect is %s", (id, tool, platform, dialect) => {
  const { tools } = HOST_DEFINITIONS.find(({ capabilities }) => capabilities.id === id);
  pretendPlatform(platform);
  expect(describeToolCall(tools, tool, { command: "ls" }).action).toEqual({ command: "ls", dialect });
  expect(tool).toMatch(new RegExp(toolMatcher(tools, "before")));
});
