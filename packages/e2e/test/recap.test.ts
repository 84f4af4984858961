import { expect } from "vitest";
import { handOff } from "./support/handoff.ts";
import { expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { findNextHost, scenario, scenarioOn } from "./support/scenario.ts";

const CONSTRAINT = "Do not touch the billing tables.";
const RECENT = "Name the tests of the cart after their outcome.";
const FAILURE = "FAIL cart.test.js: adds the tax";
const ANSWER = "Round half to even";
const COMMAND = "/inspect the rounding";
const TEMPLATE = "Go through every line";
const RECAP = "# Recap\n";

/** A plugin that writes down the events that it sees. */
const LISTENER = `import { appendFileSync } from "node:fs";
export default { name: "listener", apiVersion: 1, observe({ event, root }) {
  appendFileSync(root + "/events.jsonl", JSON.stringify(event) + "\\n");
} };`;

const FILES = {
  "package.json": JSON.stringify({ scripts: { test: "node run-tests.js" } }),
  "run-tests.js": `console.log(${JSON.stringify(FAILURE)}); process.exit(3);`,
  ".npmrc": "update-notifier=false\n",
  "listener.mjs": LISTENER,
  ".claude/commands/inspect.md": `${TEMPLATE} of $ARGUMENTS`,
  ".opencode/commands/inspect.md": `${TEMPLATE} of $ARGUMENTS`,
  ".kilo/commands/inspect.md": `${TEMPLATE} of $ARGUMENTS`,
  ".qwen/commands/inspect.md": `${TEMPLATE} of {{args}}`,
  ".pi/prompts/inspect.md": `${TEMPLATE} of $ARGUMENTS`,
  // These keep their latest turn through a compaction, which the recap must not repeat. Kilo reads opencode.json too.
  "opencode.json": JSON.stringify({ compaction: { tail_turns: 1 } }),
  ".pi/settings.json": JSON.stringify({ compaction: { keepRecentTokens: 5 } }),
};

/** Hosts name changed files in their summaries too, so files are looked for in the recap alone. */
const findRecap = ({ text }) => /# Recap\n.*?\[cuecard:recap\//s.exec(text)?.[0] ?? "";

scenario("the work outlives two compactions, and is handed to another host", async ({ host, setUp, start }) => {
  const nextHost = findNextHost(host);
  const config = { plugins: { recap: null, "./listener.mjs": null } };
  const project = await setUp({ hosts: [host.id, nextHost.id], config, files: FILES });
  const session = await start(project);
  // Only these show hooks the answer to a question without a screen.
  const canAnswer = ["claude-code", "opencode", "kilo", "qwen-code"].includes(host.id);
  const work = [
    ...(canAnswer ? [{ question: "How is the tax rounded?", options: [ANSWER, "Round up"] }] : []),
    { write: "src/tax.js", content: "export const rate = 0.2;\n" },
    { shell: "npm test" },
  ];
  expectNone(await session.prompt(`Add tax to the cart. ${CONSTRAINT}`, work), RECAP);
  const showsCommands = ["claude-code", "opencode", "pi", "kilo", "qwen-code"].includes(host.id);
  if (showsCommands) expectOnce(await session.prompt(COMMAND), `${TEMPLATE} of the rounding`);
  await session.compact();
  await session.prompt(RECENT);
  await session.compact();

  const facts = [CONSTRAINT, RECENT, FAILURE, ...(canAnswer ? [ANSWER] : [])];
  const requests = await session.prompt("Go on.", [IDLE]);
  expectOnce(requests, [RECAP, ...facts]);
  expect(findRecap(requests[0])).toContain("src/tax.js");
  expect(findRecap(requests[0]).includes(COMMAND)).toBe(showsCommands);
  expect(findRecap(requests[0])).not.toContain(TEMPLATE);

  const events = project.read("events.jsonl").trim().split("\n").map(JSON.parse);
  expect(events.find(({ kind, action }) => kind === "after-tool" && action.command === "npm test")).toMatchObject({
    output: expect.stringMatching(new RegExp(`^\\s*> test\\n> node run-tests.js\\s+${FAILURE}\\s*$`)),
    exitCode: 3,
    succeeded: false,
  });
  expect(events.find(({ kind }) => kind === "stop").lastMessage).toBe("done");
  expect(events.filter(({ cause }) => cause === "rewind")).toEqual([]);

  await session.close();
  const prompt = await handOff(project, nextHost);
  const next = await start(project, { host: nextHost.id });
  expectOnce(await next.prompt(prompt), [...facts, "src/tax.js"]);
  await next.prompt("Now look at the discounts.");
  await next.compact();
  expectOnce(await next.prompt("Go on."), CONSTRAINT);
});

// Gemini CLI rewinds only on its screen and has no fork, so the tests of its adapter cover it on a transcript.
for (const id of ["claude-code", "codex", "opencode", "pi", "kilo", "cline"]) {
  scenarioOn(id, "what was rewound never comes back, and a fork inherits the rest", async ({ setUp, start }) => {
    const project = await setUp({ config: { plugins: { recap: null } } });
    const session = await start(project);
    const rewound = ["Switch to floats.", "src/floats.js", "src/first-try.js", "Drop the cache.", "src/no-cache.js"];
    const promptAndRewind = async (prompt, path) => {
      await session.prompt(prompt, [{ write: path, content: "\n" }]);
      await session.rewind();
    };

    await session.prompt(CONSTRAINT, [{ write: "src/tax.js", content: "\n" }]);
    await session.useScreen?.();
    await promptAndRewind("Switch to floats.", "src/floats.js");
    await promptAndRewind(RECENT, "src/first-try.js");
    expectNone(await session.prompt(RECENT), RECAP);
    await promptAndRewind("Drop the cache.", "src/no-cache.js");
    await session.compact();

    await session.fork();
    const forked = await session.prompt("Keep prices in cents.", [IDLE]);
    expectOnce(forked.at(-1), [RECAP, CONSTRAINT, RECENT]);
    expectNone(forked, rewound);

    await session.fork();
    await session.compact();
    const [compacted] = await session.prompt("Go on.");
    expectOnce(compacted, [RECAP, CONSTRAINT, RECENT, "Keep prices in cents."]);
    expectNone(compacted, rewound);
    expect(findRecap(compacted)).toContain("src/tax.js");
  });
}

scenarioOn("kilo", "the recap names the plan that the user has approved", async ({ setUp, start }) => {
  const PLAN = ".kilo/plans/tax.md";
  const session = await start(await setUp({ config: { plugins: { recap: null, "plan-mode": null } } }));
  const steps = [
    { write: PLAN, content: "Add the tax.\n" },
    { tool: "plan_exit", input: { path: PLAN } },
  ];
  await session.prompt("Plan the tax.", steps, { planMode: true });
  await session.compact();
  const [request] = await session.prompt("Go on.");
  expect(findRecap(request)).toMatch(/approved.*\.kilo\/plans\/tax\.md/is);
});

scenarioOn("copilot", "where a compaction cuts prompts, the recap repeats them", async ({ setUp, start }) => {
  const session = await start(await setUp({ config: { plugins: { recap: null } } }));
  for (const prompt of ["Add tax to the cart.", CONSTRAINT, `The log:\n${"a line of the log\n".repeat(2000)}`]) {
    await session.prompt(prompt);
  }
  await session.compact();
  const [request] = await session.prompt("Go on.");
  expect(request.text).toMatch(/messages? omitted|<truncated>/);
  expect(findRecap(request)).toContain(CONSTRAINT);
});
