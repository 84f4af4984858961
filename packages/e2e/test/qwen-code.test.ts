import { expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { scenarioOn } from "./support/scenario.ts";

const RULE = "Migrations only go forward.";
const CONSTRAINT = "Do not touch the billing tables.";

scenarioOn(
  "qwen-code",
  "a block returns once the host has cleared the result that held it",
  async ({ setUp, start }) => {
    const clearContextOnIdle = { toolResultsTotalCharsThreshold: 3000, toolResultsNumToKeep: 1 };
    const files = {
      ".qwen/settings.json": JSON.stringify({ context: { clearContextOnIdle } }),
      ".cursor/rules/a.mdc": `---\nglobs: db/**\n---\n${RULE}\n`,
      "db/a.sql": "select 1;\n",
    };
    const session = await start(await setUp({ config: { plugins: { rules: null } }, files }));
    await session.prompt("Begin.", [{ read: "db/a.sql" }]);
    await session.resume();
    expectOnce(await session.prompt("Go on.", [{ shell: "head db/a.sql" }]), RULE);

    const filled = await session.prompt("Fill it.", [{ shell: "seq 500" }, { shell: "seq 501" }, { shell: "seq 502" }]);
    expectNone(filled.at(-1), RULE);
    expectOnce((await session.prompt("Go back.", [{ read: "db/a.sql" }, IDLE])).at(-1), RULE);
  },
);

scenarioOn("qwen-code", "a fork's recap has its parent's prompts", async ({ setUp, start }) => {
  const session = await start(await setUp({ config: { plugins: { recap: null } } }));
  await session.prompt(CONSTRAINT);
  await session.fork();
  await session.compact();
  expectOnce(await session.prompt("Go on."), ["# Recap\n", CONSTRAINT]);
});
