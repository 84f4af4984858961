import { createHash } from "node:crypto";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksOf } from "./support/hooks.ts";
import { DIST, sandbox } from "./support/sandbox.ts";

/** Each file of a project as the first release left it, by its path. Never change it: add another beside it. */
const FIRST = JSON.parse(readFileSync(new URL("fixtures/state-1.json", import.meta.url), "utf8"));

function opened() {
  const box = sandbox(FIRST);
  for (const bin of ["cuecard", "cuecard-hook"]) symlinkSync(join(DIST, `${bin}.cjs`), join(box.home, bin));
  box.env.PATH = `${box.home}:${box.env.PATH}`;
  return box;
}

test("users' data of the first release opens whole", () => {
  const box = opened();
  expect(box.json("todo", "list")).toMatchObject({
    todos: [
      { id: 1, text: "Ship 退款", status: "in_progress" },
      { id: 2, text: "Write tests", status: "done" },
    ],
    mirrored: [{ conversation: "one", todos: [{ text: "From the host", status: "pending" }] }],
    status: [],
  });
  expect(box.json("todo", "add", "Next").todos.at(-1).id).toBe(3);
  expect(box.json("explain", "--write", "a.ts").decision).toBe("deny");
  expect(box.json("preview").blocks.filter(({ source }) => source === "inject")).toMatchObject([
    { name: "Staging", content: "Staging is down." },
    { name: "Aside", content: "Said once." },
  ]);
  expect(box.json("log").entries).toContainEqual(expect.objectContaining({ what: "sent", subject: "inject/staging" }));
  expect(box.json("map", "show").status).toEqual([]);
});

test("a conversation of the first release goes on through its committed entries, with its last good config", async () => {
  const box = opened();
  box.write({ "cuecard.yaml": "plugins: [" });
  const { send } = hooksOf(box, "claude-code");
  for (const agent of [{}, { agent_id: "child" }]) {
    const { context, message } = await send("PostToolUse-Read", agent);
    expect(context).not.toMatch(/Staging|Aside|Freeze/);
    expect(message).not.toMatch(/damaged|newer/);
  }
  // A compaction keeps what came with the latest tool call, so a prompt comes between.
  await send("UserPromptSubmit");
  expect((await send("SessionStart-compact")).context).toMatch(
    /Ship 退款.*From the host.*No upgrades\..*Staging is down\..*For this one\./s,
  );
});

test("the entries of the first release run, and uninstall knows them", () => {
  const box = opened();
  const running = box.json("doctor").hosts.filter(({ runs }) => runs);
  expect(running).toHaveLength(5);
  box.cli(["uninstall"]);
  expect(Object.keys(box.snapshot()).filter((name) => /^\.(claude|codex|gemini|opencode|pi|mcp)/.test(name))).toEqual(
    [],
  );
});

/** Records in the user's config what Codex does when each hook is approved. */
function approveForCodex(box) {
  const { hooks } = JSON.parse(box.read(".codex/hooks.json"));
  const tables = Object.entries(hooks).flatMap(([event, groups]) =>
    groups.map(({ matcher, hooks: [{ command, timeout, type }] }, index) => {
      const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
      const identity = JSON.stringify({ event_name: name, hooks: [{ async: false, command, timeout, type }], matcher });
      const hash = createHash("sha256").update(identity).digest("hex");
      return `[hooks.state."${box.root}/.codex/hooks.json:${name}:${index}:0"]\ntrusted_hash = "sha256:${hash}"\n`;
    }),
  );
  box.write({ "../home/.codex/config.toml": `[projects."${box.root}"]\ntrust_level = "trusted"\n${tables.join("")}` });
}

test("init brings the first release's entries up to date, and says when Codex must approve them again", () => {
  const box = opened();
  const initCodex = () => box.json("init", "--no-map").status.filter(({ target }) => target === "codex");
  approveForCodex(box);
  expect(initCodex()).toMatchObject([
    { code: "host_untrusted", message: expect.stringContaining("approve them again") },
  ]);
  const { hosts, status } = box.json("doctor");
  expect(hosts.filter(({ runs }) => runs)).toHaveLength(5);
  expect(status.filter(({ code }) => code.startsWith("host_entry"))).toEqual([]);
  for (const file of [".mcp.json", ".codex/config.toml", ".pi/extensions/cuecard.js"]) {
    expect(box.read(file)).not.toContain('"sh"');
  }

  // The command for Windows is no part of what Codex approves on this system.
  approveForCodex(box);
  box.write({ ".codex/hooks.json": box.read(".codex/hooks.json").replace(/"commandWindows": .*/g, "") });
  expect(initCodex()).toEqual([]);
  expect(box.read(".codex/hooks.json")).toContain("commandWindows");
});
