import { expect, test } from "vitest";
import { installBeside } from "./support/flat-hooks.ts";
import { FREEZE } from "./support/hooks.ts";
import { sandbox } from "./support/sandbox.ts";

const FILE = ".cursor/hooks.json";
const DELIVERY = { additional_context: expect.stringContaining(FREEZE.content) };

function install() {
  const hooks = installBeside("cursor");
  return { ...hooks, entry: JSON.parse(hooks.box.read(FILE)).hooks.preToolUse[0].command };
}

test("blocks come with the first tool result, once, and again after a compaction", async () => {
  const { run, readPayload, entry, claudeEntry } = install();
  expect(await run(entry, readPayload("sessionStart"))).toEqual({});
  expect(await run(claudeEntry, readPayload("postToolUse-Read"))).toEqual(DELIVERY);
  expect(await run(entry, readPayload("postToolUse-Read"))).toEqual({});
  expect(await run(entry, readPayload("preCompact"))).toEqual({});
  expect(await run(entry, readPayload("postToolUse-Shell"))).toEqual(DELIVERY);
  // The other entry's copy of the compaction must not empty the ledger again.
  await run(claudeEntry, readPayload("preCompact"));
  expect(await run(entry, readPayload("postToolUse-Shell", { tool_use_id: "next" }))).toEqual({});
});

test("a protected write is refused, also where the event comes as a here-document", async () => {
  const { run, readPayload, entry, claudeEntry } = install();
  const reason = expect.stringContaining("vault/a.txt is protected");
  const refusal = { permission: "deny", user_message: reason, agent_message: reason };
  const write = readPayload("preToolUse-Write", { tool_input: { file_path: "vault/a.txt" } });
  expect(await run(claudeEntry, write)).toEqual(refusal);
  const shell = readPayload("preToolUse-Shell", { tool_input: { command: "rm a.txt", working_directory: "vault" } });
  expect(await run(`${entry} <<'END'\n${JSON.stringify(shell)}\nEND`)).toEqual(refusal);
  expect(await run(entry, readPayload("preToolUse-Write"))).toEqual({});
});

test("the user's own hooks stay, and doctor says that Cursor is untried", () => {
  const own = '{\r\n\t"version": 1,\r\n\t"hooks": { "stop": [{ "command": "./ours.sh" }] }\r\n}\r\n';
  const box = sandbox({ [FILE]: own });
  box.cli(["init", "--host", "cursor"]);
  expect(JSON.parse(box.read(FILE)).hooks.stop).toEqual([{ command: "./ours.sh" }, { command: expect.any(String) }]);
  expect(box.json("doctor").hosts.find(({ id }) => id === "cursor")).toMatchObject({
    runs: true,
    gaps: expect.arrayContaining(["not tried on the real program"]),
  });
  box.cli(["uninstall"]);
  expect(box.read(FILE)).toBe(own);
});
