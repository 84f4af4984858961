import { additions, expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

const CURSOR = "Migrations only go forward.";
const CLAUDE = "Handlers return a Result.";
const NESTED = "Components have no side effects.";

scenario("a rule arrives once, when a matching file is created or read", async ({ setUp, start }) => {
  const project = await setUp({
    config: { plugins: { rules: null } },
    files: {
      ".cursor/rules/migrations.mdc": `---\nglobs: db/**/*.sql\nalwaysApply: false\n---\n${CURSOR}\n`,
      ".claude/rules/api.md": `---\npaths: ["api/**"]\n---\n${CLAUDE}\n`,
      "ui/AGENTS.md": `${NESTED}\n`,
      "api/a.ts": "export {};\n",
      "ui/a.ts": "export {};\n",
    },
  });
  const session = await start(project);
  const requests = await session.prompt("Begin.", [
    { write: "db/new/001.sql", content: "select 1;\n" },
    { shell: "cd db && head -n 5 new/001.sql" },
    { read: "api/a.ts" },
    { read: "ui/a.ts" },
    IDLE,
  ]);
  const [created, , api, ui] = additions(requests);
  expectNone(requests[0], [CURSOR, CLAUDE, NESTED]);
  expectOnce(created, CURSOR);
  // Some hosts load these two themselves, and then cuecard must not.
  expectOnce(api, CLAUDE);
  expectOnce(ui, NESTED);
  expectOnce(requests.at(-1), [CURSOR, CLAUDE, NESTED]);

  await session.compact();
  const [before, after] = await session.prompt("Go on.", [{ shell: "head -n 1 db/new/001.sql" }]);
  expectNone(before, CURSOR);
  expectOnce(after, CURSOR);
});
