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
