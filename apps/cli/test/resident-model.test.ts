import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Runtime } from "@cuecard/runtime";
import { builtIns } from "@cuecard/runtime/built-ins";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { installed, VAULT } from "./support/hooks.ts";
import { residentsOf, signalResidents, trySignal } from "./support/residents.ts";
import { DIST } from "./support/sandbox.ts";

// The model is a twin project whose events are handled one at a time, in this process, with nothing going wrong.

const FOLDERS = ["r0", "r1", "r2"];
const RULES = Object.fromEntries(
  FOLDERS.map((name) => [`.cursor/rules/${name}.mdc`, `---\nglobs: ${name}/**\n---\nRule ${name}.\n`]),
);
const WAIT_LIMIT_MS = 10_000;

/** A busy machine slows every process, so there the limit grows with the time that Node takes to start. */
function findWaitLimit(): number {
  const startedAt = Date.now();
  spawnSync(process.execPath, ["--eval", ""]);
  return Math.max(WAIT_LIMIT_MS, 100 * (Date.now() - startedAt));
}

const call = fc.record({
  agent: fc.constantFrom(undefined, undefined, "child"),
  folder: fc.constantFrom(...FOLDERS, "vault", "free"),
  tool: fc.constantFrom("Read", "Write", "Bash"),
  isOneShot: fc.constantFrom(false, false, false, true),
});
const move = fc.record({
  change: fc.option(fc.record({ name: fc.constantFrom("a", "b"), content: fc.constantFrom("One.", "Two.", "") }), {
    freq: 3,
  }),
  compacts: fc.constantFrom(false, false, true),
  calls: fc.array(call, { minLength: 1, maxLength: 3 }),
  kills: fc.boolean(),
  delayMs: fc.nat(25),
});

const markersIn = (text: string) => text.match(/^\[cuecard:.*\]$/gm) ?? [];

test.each([1, 2])(
  "random events, through a resident that is killed and stopped, get the model's answers (seed %i)",
  async (seed) => {
    const [real, twin] = [0, 1].map(() => installed("claude-code", {}, RULES));
    onTestFinished(() => void signalResidents(real.box, "SIGKILL"));
    const hookFile = join(DIST, "cuecard-hook.cjs");
    const runtime = new Runtime({ plugins: builtIns, importModule: (url) => import(url), hookFile, cliFile: hookFile });
    const blocks = new Map<string, string>();
    const landed = { SIGKILL: 0, SIGSTOP: 0 };

    const fieldsFor = ({ box }, { agent, folder, tool }) => {
      const path = join(box.root, folder, "a.ts");
      return { agent_id: agent, tool_input: tool === "Bash" ? { command: `echo > ${path}` } : { file_path: path } };
    };
    const waitLimitMs = findWaitLimit();
    const ask = async ({ name, isOneShot, ...made }) => {
      const startedAt = Date.now();
      const env = isOneShot ? { XDG_RUNTIME_DIR: join(real.box.home, "none") } : {};
      const { context, decision, message } = await real.send(name, made.tool ? fieldsFor(real, made) : {}, env);
      expect(Date.now() - startedAt).toBeLessThan(waitLimitMs);
      return { context, decision, message };
    };
    const askModel = async ({ name, ...made }) => {
      const payload = twin.payload(name, made.tool ? fieldsFor(twin, made) : {});
      const request = { host: "claude-code", payload, cwd: twin.box.root, env: twin.box.env, startedAt: Date.now() };
      const { hookSpecificOutput: output = {}, systemMessage = "" } = JSON.parse(
        (await runtime.handle(request)) ?? "{}",
      );
      return { context: output.additionalContext ?? "", decision: output.permissionDecision, message: systemMessage };
    };
    /** Events that come at once may be handled in any order, so what each agent was sent is compared as a whole. */
    const summarise = (events, answers) => ({
      decisions: answers.map(({ decision }) => decision),
      messages: answers.map(({ message }) => message).join(""),
      sent: answers
        .flatMap(({ context }, index) => markersIn(context).map((marker) => `${events[index].agent} ${marker}`))
        .sort(),
    });
    const play = async (events, signal?: "SIGKILL" | "SIGSTOP", delayMs = 0) => {
      const [pid] = residentsOf(real.box);
      const answers = Promise.all(events.map(ask));
      await sleep(delayMs);
      if (signal && pid) landed[signal] += Number(trySignal(pid, signal));
      const actual = summarise(events, await answers);
      const expected = [];
      for (const event of events) expected.push(await askModel(event));
      expect(actual).toEqual(summarise(events, expected));
      const mustStop = events.map(({ folder, tool }) => (folder === "vault" && tool !== "Read" ? "ask" : undefined));
      expect(actual.decisions).toEqual(mustStop);
    };
    const configure = () => {
      const config = {
        plugins: { ...VAULT, rules: null },
        blocks: [...blocks].map(([name, content]) => ({ name, content })),
      };
      for (const { box } of [real, twin]) box.write({ "cuecard.yaml": config });
    };
    const toEvents = (calls) => calls.map((each) => ({ ...each, name: `PreToolUse-${each.tool}` }));

    configure();
    await play([{ name: "SessionStart-startup" }]);
    for (const [index, { change, compacts, calls, kills, delayMs }] of fc
      .sample(move, { seed, numRuns: 24 })
      .entries()) {
      if (change) blocks.set(change.name, change.content);
      configure();
      if (compacts) await play([{ name: "SessionStart-compact" }], kills ? "SIGKILL" : undefined, 30 + delayMs);
      // A quiet event, so that a resident is up and has loaded.
      for (const _ of [0, 1]) await play([{ name: "Stop" }]);
      const isCrowd = index % 8 === 3;
      const crowd = fc.sample(call, { seed: seed + index, numRuns: 32 });
      // Each stop costs five seconds, so there is one, in the middle of a crowd.
      const signal = index === 11 ? "SIGSTOP" : kills ? "SIGKILL" : undefined;
      await play(toEvents(isCrowd ? crowd : calls), signal, delayMs);
      if (index === 11) await play(toEvents([{ folder: "vault", tool: "Write" }]));
    }
    expect(landed.SIGKILL).toBeGreaterThan(3);
    expect(landed.SIGSTOP).toBe(1);
  },
);
