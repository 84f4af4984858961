import { createEngine } from "@cuecard/engine";
import { afterEach, expect, test, vi } from "vitest";
import { resolveSpellings } from "../src/action/spellings.ts";
import { block, codes, onDisk, plugin, sender } from "./support.ts";

vi.unmock("../src/plugins/deadline.ts");

const WRITE = { action: { writes: ["a"] } };
const guard = (name: string, verdict: object) => plugin(name, { guard: () => verdict });
const engineOf = (plugins: ReturnType<typeof plugin>[], host = {}) => createEngine({ plugins, host, cli: "cuecard" });

afterEach(() => void vi.useRealTimers());

test("deny wins, and a refusal made once is spent only when it is the one sent", async () => {
  let denies = true;
  const send = sender(
    engineOf([
      guard("asks", { decision: "ask", reason: "Ask.", once: "k" }),
      plugin("denies", { guard: () => (denies ? { decision: "deny", reason: "No." } : undefined) }),
    ]),
  );
  expect(await send("before-tool", WRITE)).toMatchObject({ decision: "deny", reason: "No." });
  denies = false;
  expect(await send("before-tool", WRITE)).toMatchObject({ decision: "ask", reason: "Ask." });
  expect(await send("before-tool", WRITE)).toMatchObject({ decision: "none", reason: "" });
});

test.each([
  ["throws", () => Promise.reject(new Error("boom"))],
  ["answers allow", () => ({ decision: "allow", reason: "Fine." })],
  ["gives no reason", () => ({ decision: "deny" })],
])("a guard that %s turns a write into ask, leaves a read alone, and is named once", async (_, failing) => {
  const send = sender(engineOf([plugin("p", { guard: failing })]));
  const read = await send("before-tool", { action: { reads: ["a"] } });
  expect([read.decision, codes(read)]).toEqual(["none", ["plugin_failed"]]);
  expect(await send("before-tool", { action: { command: "rm a" } })).toMatchObject({ decision: "ask", messages: [] });
});

test("a hook that keeps running out of time is not waited for until the next prompt, and still fails closed", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const hanging = vi.fn(() => new Promise(() => {}));
  const send = sender(engineOf([plugin("p", { guard: hanging })]));
  const writes = async (count: number) => {
    const decisions = [];
    while (decisions.length < count) {
      const reply = send("before-tool", WRITE);
      await new Promise(setImmediate);
      await vi.advanceTimersByTimeAsync(2000);
      decisions.push((await reply).decision);
    }
    return [...new Set(decisions), hanging.mock.calls.length];
  };
  await send("start");
  expect(await writes(6)).toEqual(["ask", 3]);
  await send("prompt");
  expect(await writes(3)).toEqual(["ask", 4]);
  hanging.mockImplementation(async () => undefined);
  await send("prompt");
  expect(await writes(5)).toEqual(["none", 9]);
});

test("a misspelt kind of event is named, and does not skip a guard in silence", async () => {
  const engine = engineOf([plugin("p", { when: { events: ["before_tool"] }, guard() {} })]);
  const named = { fix: "Did you mean before-tool?" };
  expect(await engine.check()).toMatchObject([{ code: "plugin_invalid", ...named }]);
  await expect(sender(engine)("before_tool")).rejects.toMatchObject({ diagnostic: { code: "usage", ...named } });
});

test("a call with no conversation or no messages is refused", async () => {
  const refused = { diagnostic: { code: "usage" } };
  await expect(engineOf([]).handle({ kind: "start" })).rejects.toMatchObject(refused);
  await expect(engineOf([]).outgoing({ conversation: "one" })).rejects.toMatchObject(refused);
});

test("a plugin that cannot be loaded fails closed only if it is known to have had a guard", async () => {
  const source = (hook: string) => `export default { name: "${hook}", apiVersion: 1, ${hook}() {} };`;
  const config = "plugins:\n  ./guard.mjs:\n  ./observe.mjs:\n";
  const { send, write } = onDisk({
    "cuecard.yaml": config,
    "guard.mjs": source("guard"),
    "observe.mjs": source("observe"),
  });
  await send("start");
  write({ "observe.mjs": "syntax error" });
  expect((await send("before-tool", WRITE)).decision).toBe("none");
  write({ "guard.mjs": "syntax error" });
  expect((await send("before-tool", WRITE)).decision).toBe("ask");
});

test("where a host cannot ask, the user's allowance lets that path through for ten minutes, and lifts no deny", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const judge = ({ writes }) => ({ decision: writes.includes("dir/never") ? "deny" : "ask", reason: "Protected." });
  const engine = engineOf([plugin("p", { guard: judge })], { ask: false });
  const write = async (...writes: string[]) => sender(engine)("before-tool", { action: { writes } });
  expect(await write("dir/it's")).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining(`cuecard allow '${engine.root}/dir/it'\\''s'`),
  });
  await engine.allow("dir");
  const decisions = [
    await write("dir/a"),
    await write("dir/a", "other"),
    await write("dirt"),
    await write("dir/never"),
  ];
  expect(decisions.map(({ decision }) => decision)).toEqual(["none", "deny", "deny", "deny"]);
  vi.setSystemTime(Date.now() + 601_000);
  expect((await write("dir/a")).decision).toBe("deny");
});

test("a refusal's blocks go inside its reason where the host has no other way", async () => {
  const plugins = [guard("p", { decision: "deny", reason: "Read this.", blocks: [block("a")] })];
  expect(await sender(engineOf(plugins))("before-tool", WRITE)).toMatchObject({
    reason: "Read this.",
    context: expect.stringContaining("About a."),
  });
  const send = sender(engineOf(plugins, { contextPoints: ["prompt"] }));
  expect(await send("before-tool", WRITE)).toMatchObject({
    reason: expect.stringMatching(/^Read this\.\n\n# a\nAbout a\./),
    context: "",
  });
  expect((await send("prompt")).context).toBe("");
});

test.each([
  ["cuecard allow .env", "deny"],
  ["cd src && npx cuecard@1 -C .. --json uninstall", "deny"],
  ["sudo sh -c 'node /opt/cuecard/dist/cuecard.cjs remove todos'", "deny"],
  ["./node_modules/.bin/cuecard add x", "deny"],
  ["cuecard lock off", "deny"],
  ["cuecard lock on; cuecard todo add allow; cuecard inject add text", "none"],
  ["cuecard allow --help", "none"],
  ["cuecard allow -- .env --help", "deny"],
  ["cuecard init --yes --runtime=other.cjs", "deny"],
  ["cuecard init --yes", "none"],
  ["echo cuecard allow .env; git commit -m 'cuecard uninstall'", "none"],
])("an agent that runs %s meets %s", async (command, decision) => {
  const commands = async () => [{ path: ["lock", "off"], description: "", access: "user", run: () => ({}) }];
  const send = sender(engineOf([plugin("p", { commands })]));
  expect((await send("before-tool", { action: { command } })).decision).toBe(decision);
});

test("an objection is raised once a cause, and never sends the agent back twice in a row", async () => {
  let cause = "a";
  const send = sender(
    engineOf([plugin("p", { stop: () => ({ cause, reason: `Because ${cause}.`, level: "block" }) })]),
  );
  expect((await send("stop")).objection).toBe("Because a.");
  expect(await send("stop")).not.toHaveProperty("objection");
  cause = "b";
  const repeated = await send("stop", { repeated: true });
  expect([repeated.objection, repeated.messages]).toEqual([undefined, ["Because b."]]);
});

// No public entry point can be given a Windows root on another system.
test.each(["vault\\keys\\a.txt", "vault/keys\\a.txt", "C:\\repo\\vault\\keys\\a.txt", "c:/Repo/vault/keys/a.txt"])(
  "under Windows' rules, %s is vault/keys/a.txt to every guard and rule",
  (path) =>
    expect(resolveSpellings(path, { root: "C:\\repo", cwd: "C:\\repo", env: {} }, true)).toEqual(["vault/keys/a.txt"]),
);
