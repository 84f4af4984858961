import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { FREEZE, hooksOf, installed } from "./support/hooks.ts";
import { count } from "./support/sandbox.ts";

const RECORDS = 400_000;
const BATCH = 10_000;
const TEXT = "x".repeat(400);
/** Far less than the 200 MB of a transcript, and less than a note for each of its records would take. */
const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=48" };

/** For each host: the record that holds a delivery, the many that follow it, and the events of a resume. */
const TRANSCRIPTS = {
  "claude-code": {
    deliver: (text: string) => ({ uuid: "0", attachment: { type: "hook_additional_context", content: [text] } }),
    fill: (index: number) => ({
      uuid: `${index}`,
      parentUuid: `${index - 1}`,
      type: "assistant",
      message: { content: TEXT },
    }),
    first: "SessionStart-startup",
    resume: "SessionStart-resume",
  },
  codex: {
    deliver: (text: string) => ({
      type: "response_item",
      payload: {
        role: "developer",
        content: [{ text }],
        internal_chat_message_metadata_passthrough: { content_item_kinds: ["hooks.additional_context"] },
      },
    }),
    fill: (index: number) => ({
      ordinal: index,
      type: "response_item",
      payload: { type: "custom_tool_call_output", output: TEXT },
    }),
    first: "SessionStart-startup",
    resume: "SessionStart-resume",
  },
  gemini: {
    deliver: (text: string) => ({
      id: "0",
      type: "user",
      content: [{ text: "Go" }, { text: `<hook_context>${text}</hook_context>` }],
    }),
    fill: (index: number) => ({
      id: `${index}`.padStart(36, "0"),
      type: "gemini",
      content: TEXT,
      thoughts: [],
      model: "m",
    }),
    first: "BeforeAgent",
    resume: "BeforeAgent",
  },
};

test.each(["claude-code", "codex", "gemini"] as const)(
  "%s: a resume finds a block at the start of a 200 MB transcript, in little memory",
  async (host) => {
    const { deliver, fill, first, resume } = TRANSCRIPTS[host];
    const { box, send } = installed(host, { blocks: [FREEZE] });
    const resumed = hooksOf(box, host, { session: "resumed" });
    onTestFinished(() => rmSync(resumed.transcript));
    resumed.record(deliver((await send(first, {}, SMALL_HEAP)).context));
    for (let done = 0; done < RECORDS; done += BATCH) {
      resumed.record(...Array.from({ length: BATCH }, (_, index) => fill(done + index + 1)));
    }

    box.cli(["inject", "Late", "Just in."]);
    const { context } = await resumed.send(resume, {}, SMALL_HEAP);
    expect([count(context, FREEZE.content), count(context, "Just in.")]).toEqual([0, 1]);
  },
);
