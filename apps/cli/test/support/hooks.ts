import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type Sandbox, sandbox } from "./sandbox.ts";

export const SETTINGS = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
};

export type HookHost = keyof typeof SETTINGS;

/** Feeds a host's recorded payloads to the entries that `init` wrote, through the shell, as the host does. */
export function hooksOf(box: Sandbox, host: HookHost, { root = box.root, session = "one" } = {}) {
  const { hooks } = JSON.parse(readFileSync(join(root, SETTINGS[host]), "utf8"));
  const entry: string = hooks.SessionStart.at(-1).hooks[0].command;
  const transcript = join(box.home, `${session}.jsonl`);
  const env = { CLAUDE_PROJECT_DIR: root, GEMINI_PROJECT_DIR: root };
  const payload = (name: string, changes: object = {}) => {
    const text = readFileSync(new URL(`../fixtures/payloads/${host}/${name}.json`, import.meta.url), "utf8");
    const recorded = JSON.parse(text.replaceAll("/home/user/project", root));
    return { ...recorded, session_id: session, transcript_path: transcript, ...changes };
  };
  return {
    entry,
    env,
    transcript,
    payload,
    record: (...records: object[]) =>
      appendFileSync(transcript, records.map((each) => `${JSON.stringify(each)}\n`).join("")),
    async send(name: string, changes: object = {}, environment: object = {}) {
      const event = payload(name, changes);
      const { hook_event_name: eventName, tool_name: tool = "" } = event;
      const isRegistered = hooks[eventName].some(({ matcher = "" }) => new RegExp(matcher).test(tool));
      expect(isRegistered, `${eventName} ${tool} is registered`).toBe(true);
      const options = { input: JSON.stringify(event), cwd: event.cwd, env: { ...env, ...environment } };
      const { status, stdout, stderr } = await box.start(["sh", "-c", entry], options).ended;
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      const output = JSON.parse(stdout || "{}");
      const specific = output.hookSpecificOutput ?? {};
      return {
        stdout,
        output,
        context: (specific.additionalContext ?? "") as string,
        decision: specific.permissionDecision ?? output.decision,
        reason: (specific.permissionDecisionReason ?? output.reason ?? "") as string,
        message: (output.systemMessage ?? "") as string,
      };
    },
  };
}

/** A project with `config`, after `cuecard init` for one host. */
export function installed(host: HookHost, config: object | string, files: Parameters<typeof sandbox>[0] = {}) {
  const box = sandbox({ "cuecard.yaml": config, ...files });
  expect(box.cli(["init", "--host", host]).status).toBe(0);
  return { box, ...hooksOf(box, host) };
}

export const FREEZE = { name: "Freeze", content: "No upgrades." };
export const VAULT = { "protected-paths": { paths: ["vault/**"] } };
