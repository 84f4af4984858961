import { readFileSync } from "node:fs";
import { join } from "node:path";

const HOSTS = {
  "claude-code": { file: ".claude/settings.json", event: "PreToolUse", key: "command" },
  codex: { file: ".codex/hooks.json", event: "PreToolUse", key: "commandWindows" },
  gemini: { file: ".gemini/settings.json", event: "BeforeTool", key: "command" },
  "qwen-code": { file: ".qwen/settings.json", event: "PreToolUse", key: "command" },
  copilot: { file: ".github/hooks/cuecard.json", event: "PreToolUse", key: "powershell" },
  cursor: { file: ".cursor/hooks.json", event: "preToolUse", key: "command" },
};

export const ENTRY_HOSTS = Object.keys(HOSTS);

/** The command that a host on Windows would take from its settings in a project, or in a home. */
export function readWindowsEntry(host: string, directory: string, scope = "project"): string {
  const { file, event, key } = HOSTS[host];
  const path = join(directory, scope === "global" ? file.replace(".github", ".copilot") : file);
  const [first] = JSON.parse(readFileSync(path, "utf8")).hooks[event];
  return (first.hooks?.[0] ?? first)[key];
}

/** The host's event before its shell tool runs `command`. */
export function makeShellEvent(host: string, root: string, command: string, changes: object = {}): string {
  const session = String(Math.random());
  const own = {
    gemini: { tool_name: "run_shell_command" },
    "qwen-code": { tool_name: "run_shell_command" },
    copilot: { timestamp: new Date().toISOString() },
    cursor: { tool_name: "Shell", cursor_version: "3.9.16", conversation_id: session, workspace_roots: [root] },
  };
  const common = { hook_event_name: HOSTS[host].event, session_id: session, cwd: root, tool_name: "Bash" };
  return JSON.stringify({ ...common, tool_input: { command }, ...own[host], ...changes });
}

export const makeProtectedWrite = (host: string, root: string) => makeShellEvent(host, root, "echo x > vault/é.txt");
