import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run, type Timed } from "../measure.ts";
import type { Repository } from "./repository.ts";

const SETTINGS = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
};

type Settings = { hooks: { SessionStart: { hooks: { command: string }[] }[] } };

/** Sends one event to a host's installed entry, through the shell as the host does, and gives the output. */
export type Send = (session: string, name: string, fields?: object) => string;

export function senderOf(repository: Repository, host: keyof typeof SETTINGS, transcript: string): Send {
  const { root } = repository;
  const settings = JSON.parse(readFileSync(join(root, SETTINGS[host]), "utf8")) as Settings;
  const entry = settings.hooks.SessionStart[0]?.hooks[0]?.command ?? "";
  return (session, name, fields) => {
    const payload = {
      session_id: `${host}-${session}`,
      transcript_path: transcript,
      cwd: root,
      hook_event_name: name,
      ...fields,
    };
    return run(["sh", "-c", entry], { cwd: root, input: JSON.stringify(payload), env: repository.env });
  };
}

/** Stops the benchmark unless an output is what the work should give, so that no figure is for the wrong work. */
export function expecting(pattern: RegExp, output: string): void {
  if (!pattern.test(output)) throw new Error(`Expected ${pattern}, and got: ${output}`);
}

const SILENCE = /^$/;

export const SHELL_COMMAND = "git status --short && npm test -- --run 2>&1 | tail -20 > test.log";

/** It also takes the check of every spec, for its read, and the guard's patterns, for its write. */
const STOPPED_COMMAND = "cd docs && grep -n page part0/page2400.md | head -20; echo A=1 >> ../.env";

/** The guard has to ask git whether the file is tracked. */
const SECRET_COMMAND = "cat .env";

export const shellCall = (command: string): object => ({ tool_name: "Bash", tool_input: { command } });

const fileCall = (tool: string, path: string): object => ({ tool_name: tool, tool_input: { file_path: path } });

/** What Claude Code's hooks do in a day. */
export function claudeCodeWork(repository: Repository, transcript: string, label: string) {
  const send = senderOf(repository, "claude-code", transcript);
  const start = (session: string): string => send(session + label, "SessionStart", { source: "startup" });
  const timed = (session: string, pattern: RegExp, name: string, fields: object): void =>
    expecting(pattern, send(session + label, name, fields));
  const read = fileCall("Read", repository.governed(0));
  const ungoverned = fileCall("Read", repository.ungoverned);
  start("day");
  for (const call of [read, ungoverned]) {
    for (const name of ["PreToolUse", "PreToolUse", "PostToolUse"]) send(`day${label}`, name, call);
  }
  return {
    quiet: { run: () => timed("day", SILENCE, "PreToolUse", read) },
    ungoverned: { run: () => timed("day", SILENCE, "PreToolUse", ungoverned) },
    prompt: { run: () => timed("day", SILENCE, "UserPromptSubmit", { prompt: "Thanks, now run the tests again." }) },
    shell: { run: () => timed("day", SILENCE, "PreToolUse", shellCall(SHELL_COMMAND)) },
    stopped: { run: () => timed("day", /"ask"/, "PreToolUse", shellCall(STOPPED_COMMAND)) },
    secret: { run: () => timed("day", /"ask"/, "PreToolUse", shellCall(SECRET_COMMAND)) },
    read: {
      before: (round) => start(`read${round}`),
      run: (round) => timed(`read${round}`, /"deny"/, "PreToolUse", fileCall("Read", repository.governed(round))),
    },
    note: {
      before(round) {
        start(`note${round}`);
        send(`note${round}${label}`, "PreToolUse", fileCall("Edit", repository.governed(round)));
      },
      run: (round) => timed(`note${round}`, /spec\.md/, "PostToolUse", fileCall("Edit", repository.governed(round))),
    },
    start: { run: (round) => timed(`start${round}`, /Project map/, "SessionStart", { source: "startup" }) },
  } satisfies Record<string, Timed>;
}

/** A prompt that changes nothing, on a host that has been given its blocks. */
export function quietPrompt(send: Send, name: string): Timed {
  const prompt = { prompt: "Thanks, now run the tests again." };
  send("day", "SessionStart", { source: "startup" });
  send("day", name, prompt);
  return { run: () => expecting(SILENCE, send("day", name, prompt)) };
}
