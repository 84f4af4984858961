import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installBeside } from "./support/flat-hooks.ts";
import { FREEZE } from "./support/hooks.ts";

const DELIVERY = { additionalContext: expect.stringContaining(FREEZE.content) };
const QUESTION = { permissionDecision: "ask", permissionDecisionReason: expect.stringContaining("vault/a.txt") };

function install() {
  const hooks = installBeside("copilot");
  const [handler] = JSON.parse(hooks.box.read(".github/hooks/cuecard.json")).hooks.PreToolUse;
  let seconds = 0;
  const send = (name: string, changes: object = {}, entry: string = handler.bash) => {
    const timestamp = new Date(++seconds * 1000).toISOString();
    return hooks.run(entry, hooks.readPayload(name, { session_id: "one", timestamp, ...changes }));
  };
  const writeTranscript = (session: string, ...records: object[]) => {
    const directory = join(hooks.box.home, ".copilot/session-state", session);
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, "events.jsonl"), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  };
  return { ...hooks, handler, send, writeTranscript };
}

const makePrompt = (content: string, context = "") => ({
  type: "user.message",
  data: { content, transformedContent: `${content}\n\n<system_reminder>\n${context}\n</system_reminder>` },
});

test("a rewind brings back only the blocks that it took, and a fork keeps its parent's", async () => {
  const { box, send, writeTranscript } = install();
  const first = makePrompt("First.", (await send("UserPromptSubmit")).additionalContext);
  box.cli(["inject", "Staging", "Staging is down."]);
  const { additionalContext: injected } = await send("UserPromptSubmit");
  writeTranscript("one", first, makePrompt("Second.", injected));
  expect(await send("PostToolUse-Read")).toEqual({});

  writeTranscript("one", first, { type: "session.info", data: { infoType: "rewind" } });
  expect(await send("UserPromptSubmit")).toEqual({ additionalContext: injected });

  writeTranscript("fork", first);
  const forked = await send("UserPromptSubmit", { session_id: "fork" });
  expect(forked).toEqual({ additionalContext: expect.stringContaining("Staging is down.") });
  expect(forked).not.toEqual(DELIVERY);
});

test("every copy of a protected patch is stopped", async () => {
  const { send, claudeEntry } = install();
  const patch = { timestamp: "same", tool_input: "*** Begin Patch\n*** Add File: vault/a.txt\n+a\n*** End Patch\n" };
  expect(await send("PreToolUse-Edit-patch", patch, claudeEntry)).toEqual(QUESTION);
  expect(await send("PreToolUse-Edit-patch", patch)).toEqual(QUESTION);
});

test("VS Code is answered in its own form, and not at a prompt", async () => {
  const { send, claudeEntry } = install();
  const editor = { transcript_path: "/chat/one.jsonl" };
  expect(await send("UserPromptSubmit", editor)).toEqual({});
  expect(await send("SessionStart-new", editor, claudeEntry)).toEqual({
    hookSpecificOutput: { hookEventName: "SessionStart", ...DELIVERY },
  });
  const write = { tool_name: "create_file", tool_input: { filePath: "vault/a.txt" }, tool_use_id: "1" };
  expect(await send("PreToolUse-Write", write)).toEqual({
    hookSpecificOutput: { hookEventName: "PreToolUse", ...QUESTION },
  });
});

test("a payload that cannot be read is logged as such, and never as sent", async () => {
  const { box, send, claudeEntry } = install();
  expect(await send("camel-preToolUse-edit", {}, claudeEntry)).toEqual({});
  const { stdout } = box.cli(["log", "--json"]);
  expect(stdout).toContain("hook_input_invalid");
  expect(stdout).not.toContain('"sent"');
});
