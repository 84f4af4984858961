import { describe, expect, test } from "vitest";
import { openAdapter } from "./support/adapter.ts";

const rewind = (...keptPrompts: string[]) => ({ kind: "compacted", cause: "rewind", keptPrompts });
const compaction = (...keptPrompts: string[]) => ({ kind: "compacted", cause: "compaction", keptPrompts });
const PROMPT = { kind: "prompt" };

describe("Claude Code", () => {
  const user = (uuid: string, parentUuid: string | null, content: unknown, more = {}) => ({
    uuid,
    parentUuid,
    type: "user",
    message: { content },
    ...more,
  });
  const REWOUND = { type: "last-prompt", leafUuid: "a", rewound: true };

  async function begin() {
    const adapter = openAdapter("claude-code");
    await adapter.send("SessionStart-startup");
    adapter.record(user("a", null, "First"));
    await adapter.send("UserPromptSubmit");
    adapter.record(user("b", "a", "Second"));
    return adapter;
  }

  test("a rewind lists the prompts that are left, as their hooks gave them", async () => {
    const { send, record } = await begin();
    const command = "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n";
    record(
      user("c", "b", `${command}<command-args>the cart</command-args>`),
      user("d", "c", [{ type: "text", text: "Fix this: the cart" }], { isMeta: true }),
      user("e", "d", [{ type: "tool_result", content: "text" }]),
      { uuid: "f", parentUuid: "e", attachment: { type: "queued_command", prompt: "Meanwhile" } },
      user("g", "f", "<local-command-stdout>Done</local-command-stdout>"),
      user("h", "g", [{ type: "text", text: "With a picture" }, { type: "image" }]),
      user("i", "h", "Taken back"),
      { ...REWOUND, leafUuid: "h" },
    );
    const kept = ["First", "Second", "/fix the cart", "Meanwhile", "With a picture"];
    expect(await send("UserPromptSubmit")).toMatchObject([rewind(...kept), PROMPT]);
  });

  test.each([
    ["SessionStart-compact", { kind: "compacted", cause: "compaction" }],
    ["SessionStart-resume", { kind: "start", source: "resume" }],
  ])("a rewind is told once when %s follows it with no prompt between", async (name, event) => {
    const { send, record } = await begin();
    const long = { type: "api-request-blob", message: "x".repeat(200_000) };
    record(long, REWOUND, long);
    expect(await send(name)).toMatchObject([rewind("First"), event]);
    expect(await send("UserPromptSubmit")).toMatchObject([PROMPT]);
  });

  test.each([
    ["a", [rewind("First", "Third"), { kind: "after-tool" }]],
    ["b", [{ kind: "after-tool" }]],
  ])("a resume at the message %s gives %j", async (parent, events) => {
    const { send, record } = await begin();
    await send("SessionStart-resume");
    await send("UserPromptSubmit");
    record(user("c", parent, "Third"));
    expect(await send("PostToolUse-Read")).toMatchObject(events);
  });

  test.each([
    ["Check the deploy", false],
    ['Another Claude session sent a message:\n<teammate-message teammate_id="a">Done', false],
    ['<channel source="ci">The build failed</channel>', false],
    ["<system-reminder>The date has changed.</system-reminder>", false],
    ["<channel> elements must have a title", true],
    ["Check the deploy again", true],
  ])("the prompt %j is the user's own: %s", async (prompt, typed) => {
    const { send } = await begin();
    await send("Stop", { session_crons: [{ id: "1", schedule: "* * * * *", prompt: "Check the deploy" }] });
    expect(await send("UserPromptSubmit", { prompt })).toMatchObject([{ prompt, typed }]);
  });

  test("a fork names its parent and the prompts that it inherited, once its transcript is written", async () => {
    const { send, record } = openAdapter("claude-code");
    await send("SessionStart-resume", { source: "fork" });
    expect(await send("UserPromptSubmit")).toMatchObject([PROMPT]);
    record(
      user("a", null, "First", { timestamp: "2020-01-01T00:00:00Z" }),
      { uuid: "b", parentUuid: "a", type: "assistant", requestSessionId: "parent" },
      user("c", "b", "Its own", { timestamp: new Date().toISOString() }),
      { uuid: "d", parentUuid: "c", type: "assistant", requestSessionId: "own" },
    );
    expect(await send("Stop")).toMatchObject([
      { fork: { parent: "parent" }, keptPrompts: ["First"] },
      { kind: "stop" },
    ]);
    expect(await send("UserPromptSubmit")).toMatchObject([PROMPT]);
  });
});

describe("Codex", () => {
  const message = (text: string, kind = "user.text") => ({
    role: "user",
    content: [{ text }],
    internal_chat_message_metadata_passthrough: { content_item_kinds: [kind] },
  });
  const item = (payload: object) => ({ type: "response_item", payload });
  const compacted = (...kept: object[]) => ({
    type: "compacted",
    payload: { replacement_history: [...kept, message("Summary", "compaction.summary")] },
  });
  const meta = (end: number, more = {}) => ({
    type: "session_meta",
    payload: { history_base: { thread_id: "first", end_byte_offset: end }, ...more },
  });

  test("a compaction lists the user's prompts that it kept, and nothing of Codex's own", async () => {
    const { send, record } = openAdapter("codex");
    await send("SessionStart-startup");
    const own = message("<environment_context>", "environments.environment_context");
    record(item(message("Dropped")), compacted(message("First"), own, message("Second")));
    expect(await send("PostCompact")).toMatchObject([compaction("First", "Second")]);
    expect(await send("SessionStart-compact")).toMatchObject([compaction("First", "Second")]);
  });

  test("a rewind is told before the compaction that follows it, and only then", async () => {
    const { send, record, switchTo } = openAdapter("codex");
    await send("SessionStart-startup");
    const end = record(item(message("First")));
    record(item(message("Taken back")));
    switchTo("second");
    record(meta(end), compacted(message("First")));
    expect(await send("PostCompact")).toMatchObject([rewind("First"), compaction("First")]);
    expect(await send("SessionStart-resume")).toMatchObject([{ kind: "start" }]);
  });

  test("a fork names its parent and where it stands", async () => {
    const { send, record, switchTo } = openAdapter("codex");
    const end = record(compacted(message("First")), item(message("Second")));
    record(item(message("Only in the parent")));
    switchTo("fork");
    record(meta(end, { forked_from_id: "first" }));
    expect(await send("SessionStart-resume", { source: "fork" })).toMatchObject([
      { ...rewind("First", "Second"), fork: { parent: "first" } },
      { kind: "start", source: "resume" },
    ]);
  });
});

describe("Gemini CLI", () => {
  const user = (id: string, ...texts: string[]) => ({ id, type: "user", content: texts.map((text) => ({ text })) });
  const compress = (kept: object[], removeIds: string[]) => [
    user("summary", "<state_snapshot>Notes</state_snapshot>"),
    ...kept,
    { $patch: { removeIds } },
  ];

  async function begin() {
    const adapter = openAdapter("gemini");
    adapter.record(
      user("listing", "<session_context>Files</session_context>"),
      user("a", "First", "<hook_context>Text</hook_context>"),
      { id: "answer", type: "gemini", content: "done" },
      user("b", "Second"),
      { id: "notice", type: "info", content: "An update is out." },
    );
    await adapter.send("AfterAgent");
    return adapter;
  }

  test.each([
    ["a rewind", [{ $rewindTo: "b" }], [rewind("First")]],
    ["a rewind to an answer", [{ $rewindTo: "answer" }], [rewind("First")]],
    [
      "a compression",
      [...compress([user("b2", "Second")], ["a", "b"]), user("c", "Third")],
      [compaction("Second", "Third")],
    ],
    ["a rewind and a compression", [{ $rewindTo: "b" }, ...compress([], ["a"])], [rewind("First"), compaction()]],
    ["the removal of a notice", [{ $patch: { removeIds: ["notice"] } }], []],
  ])("%s is told once, with the prompts that are left", async (_, records, events) => {
    const { send, record } = await begin();
    record(...records);
    expect(await send("BeforeAgent")).toMatchObject([...events, PROMPT]);
    expect(await send("AfterAgent")).toMatchObject([{ kind: "stop" }]);
  });

  test("the files that a prompt names are not the user's words", async () => {
    const { send, record } = await begin();
    const parts = ["Read @a.md", "\n--- Content from referenced files ---", "\nNever run tests."];
    expect(await send("BeforeAgent", { prompt: parts.join("") })).toMatchObject([{ prompt: "Read @a.md" }]);
    record(user("c", ...parts), user("d", "Taken back"), { $rewindTo: "d" });
    expect(await send("BeforeAgent")).toMatchObject([rewind("First", "Second", "Read @a.md"), PROMPT]);
  });
});
