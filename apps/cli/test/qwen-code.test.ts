import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FREEZE } from "./support/hooks.ts";
import { sandbox } from "./support/sandbox.ts";

const SETTINGS = ".qwen/settings.json";
const STAGING = "Staging is down.";
const HOUR_MS = 3_600_000;

/** A project with Qwen Code's entries, and a transcript that the test writes as the host would. */
function install(config: object = {}, files: object = {}) {
  const box = sandbox({ "cuecard.yaml": { blocks: [FREEZE], ...config }, ...files });
  expect(box.cli(["init", "--host", "qwen-code"]).status).toBe(0);
  const entry = JSON.parse(box.read(SETTINGS)).hooks.Stop[0].hooks[0].command;
  const transcript = join(box.home, "chat.jsonl");
  let count = 0;

  async function send(name: string, changes: object = {}) {
    const text = readFileSync(new URL(`fixtures/payloads/qwen-code/${name}.json`, import.meta.url), "utf8");
    const recorded = JSON.parse(text.replaceAll("/home/user/project", box.root));
    const input = JSON.stringify({ ...recorded, session_id: "one", transcript_path: transcript, ...changes });
    const { stdout } = await box.start(["sh", "-c", entry], { input }).ended;
    return JSON.parse(stdout || "{}");
  }

  /** Adds a record after the latest one, unless it names another parent. Gives its id. */
  function record(fields: object) {
    const links = { parentUuid: count === 0 ? null : `r${count}`, uuid: `r${++count}` };
    appendFileSync(transcript, `${JSON.stringify({ ...links, timestamp: new Date().toISOString(), ...fields })}\n`);
    return links.uuid;
  }

  /** Sends a prompt and records it. Gives the context that it got. */
  async function prompt(text: string) {
    const answer = await send("UserPromptSubmit", { prompt: text, submitted_prompt: text });
    const context = answer.hookSpecificOutput?.additionalContext ?? "";
    const tag = "qwen:user-prompt-submit-context";
    const parts = [{ text }, ...(context ? [{ text: `<${tag}>\n${context}\n</${tag}>` }] : [])];
    record({ type: "user", message: { parts } });
    return context;
  }

  function recordResult(output: string) {
    const functionResponse = { name: "run_shell_command", response: { output } };
    record({ type: "tool_result", message: { parts: [{ functionResponse }] } });
  }

  return { box, send, record, prompt, recordResult };
}

test("a start gives nothing, since a resume would replace it, and neither does the empty prompt after tools", async () => {
  const { send, prompt } = install();
  for (const name of ["SessionStart-startup", "SessionStart-compact", "UserPromptSubmit-after-tools"]) {
    expect(await send(name)).toEqual({});
  }
  expect(await prompt("First.")).toContain(FREEZE.content);
});

test("a rewind brings back only the blocks that it took, and the recap forgets its prompts", async () => {
  const { box, send, record, prompt } = install({ plugins: { recap: null } });
  await prompt("Keep prices in cents.");
  const kept = record({ type: "assistant" });
  box.cli(["inject", "Staging", STAGING]);
  const injected = await prompt("Switch to floats.");
  expect(injected).toContain(STAGING);

  record({ type: "system", subtype: "rewind", parentUuid: kept });
  expect(await prompt("Add the tax.")).toBe(injected);

  await send("PostCompact");
  record({ type: "system", subtype: "chat_compression" });
  const restored = await prompt("Go on.");
  expect(restored).toContain("Keep prices in cents.");
  expect(restored).not.toContain("Switch to floats.");
});

test.each([
  ["a minute", 60_000, false],
  ["two hours", 2 * HOUR_MS, true],
])("after %s of idling, whether a block in an old result is sent again", async (_, idleMs, isSent) => {
  const { box, send, record, prompt, recordResult } = install();
  await prompt("First.");
  box.cli(["inject", "Staging", STAGING]);
  recordResult((await send("PostToolUse-run_shell_command")).hookSpecificOutput.additionalContext);
  for (let index = 0; index < 5; index++) recordResult("a.ts");
  record({ type: "assistant", timestamp: new Date(Date.now() - idleMs).toISOString() });
  // A test cannot wait for an hour, and a resume also makes cuecard look at the transcript.
  await send("SessionStart-resume");
  const context = await prompt("Second.");
  expect([context.includes(STAGING), context.includes(FREEZE.content)]).toEqual([isSent, false]);
});

test("a marker that a command prints does not count as the block", async () => {
  const { send, record, prompt, recordResult } = install();
  const delivered = await prompt("First.");
  record({ type: "system", subtype: "rewind", parentUuid: null });
  recordResult(delivered);
  await send("SessionStart-resume");
  expect(await prompt("Second.")).toBe(delivered);
});

test("a message for the user waits for the stop, and is shown once", async () => {
  const { send } = install({ blocks: [{ name: "Gone", file: "missing.md" }] });
  expect((await send("UserPromptSubmit")).systemMessage).toBeUndefined();
  expect((await send("Stop")).systemMessage).toContain("missing.md");
  expect(await send("Stop")).toEqual({});
});

test("the reason of a refused stop is not taken for the user's words", async () => {
  const { send, prompt } = install({ plugins: { recap: null } });
  await prompt("Keep prices in cents.");
  await send("UserPromptSubmit-after-tools", { prompt: "Never stop before the tests pass." });
  await send("UserPromptSubmit-after-tools", { prompt: "Typed in Vim mode.", prompt_id: "next" });
  await send("PostCompact");
  const recap = await prompt("Go on.");
  expect(recap).toContain("Typed in Vim mode.");
  expect(recap).not.toContain("Never stop");
});

test("the recap names an approved plan, in the folder that the settings choose", async () => {
  const { box, send, prompt } = install({ plugins: { recap: null } }, { [SETTINGS]: { plansDirectory: "docs/plans" } });
  await prompt("Plan the tax.");
  const approval = { llmContent: "User approved. You can now start coding." };
  await send("PostToolUse-run_shell_command", { tool_name: "exit_plan_mode", tool_input: {}, tool_response: approval });
  await send("PostCompact");
  expect(await prompt("Go on.")).toContain(`Approved plan: ${join(box.root, "docs/plans/one.md")}`);
});

test("doctor names the setting that turns hooks off, and uninstall keeps the user's settings", () => {
  const settings = '{\r\n  "$version": 4,\r\n  "disableAllHooks": true\r\n}\r\n';
  const { box } = install({}, { [SETTINGS]: settings });
  expect(box.json("doctor").status).toContainEqual(
    expect.objectContaining({ code: "host_entry_broken", target: "qwen-code" }),
  );
  box.cli(["uninstall"]);
  expect(box.read(SETTINGS)).toBe(settings);
});

test.each([
  ["a byte order mark and a comment", '\ufeff{\r\n  // Ours\r\n  "$version": 4\r\n}', false],
  ["UTF-16", Buffer.from('\ufeff{ "$version": 4 }', "utf16le"), true],
])("whether doctor warns of settings with %s", (_, settings, isUnread) => {
  const box = sandbox({ "cuecard.yaml": "", [SETTINGS]: settings });
  box.cli(["init", "--host", "qwen-code"]);
  const { status } = box.json("doctor");
  expect(status.some(({ code }) => code === "settings_invalid")).toBe(isUnread);
});
