import { type Action, type Environment, shellQuote } from "@cuecard/core";

/** Says which shell runs an action's command. That is bash, but on Windows it depends on where Qwen Code was started. */
export function withShell(action: Partial<Action>, env: Environment): Partial<Action> {
  if (action.command === undefined || process.platform !== "win32") return action;
  const isGitBash = /^(MINGW|MSYS)/.test(env.MSYSTEM ?? "") || /msys|cygwin/.test(env.TERM ?? "");
  if (isGitBash) return action;
  if (/(powershell|pwsh)\.exe$/i.test(env.ComSpec ?? env.COMSPEC ?? "")) return { ...action, dialect: "powershell" };
  // cmd is no dialect of its own, but a line that is given to it is understood.
  return { ...action, command: `cmd /c ${shellQuote(action.command)}` };
}
