import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { additions, expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { scenario, scenarioOn } from "./support/scenario.ts";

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

/** The requests with their system prompts, where some hosts put instruction files. */
const whole = (requests) => requests.map(({ system, text }) => ({ text: `${system}\n${text}` }));

const RULES = { plugins: { rules: null } };
const sentence = (name) => `This is what ${name} says.`;
const saying = (...paths) => Object.fromEntries(paths.map((path) => [path, `${sentence(path)}\n`]));

scenario("every instruction file reaches the model once", async ({ setUp, start }) => {
  const atRoot = [
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "QWEN.md",
    "docs/imported.md",
    ".github/copilot-instructions.md",
  ];
  const ofEditors = [
    ".cursorrules",
    ".clinerules/a.md",
    ".windsurf/rules/a.md",
    ".roo/rules/a.md",
    ".continue/rules/a.md",
  ];
  const nested = (directory) => ["AGENTS.md", "CLAUDE.md", "GEMINI.md"].map((name) => `${directory}/${name}`);
  const touched = [...nested("read"), ...nested("written"), ...nested("shown"), "lone/CLAUDE.md"];
  const files = saying(...atRoot, ...ofEditors, ...touched, "read/a.ts", "shown/a.ts", "lone/a.ts");
  files["CLAUDE.md"] += "@docs/imported.md\n";
  const session = await start(await setUp({ config: RULES, files }));
  const requests = whole(
    await session.prompt("Begin.", [
      { read: "read/a.ts" },
      { write: "written/a.ts", content: "export {};\n" },
      { shell: "cat shown/a.ts" },
      { read: "lone/a.ts" },
      IDLE,
    ]),
  );
  expectOnce(requests, [...atRoot, ...ofEditors].map(sentence));
  expectNone(requests[0], touched.map(sentence));
  expectOnce(requests.at(-1), touched.map(sentence));
});

scenario("a rule comes with a file that the prompt names", async ({ setUp, start }) => {
  const files = {
    ".cursor/rules/a.mdc": `---\nglobs: src/**\n---\n${CURSOR}\n`,
    ".claude/rules/a.md": `---\npaths: ["src/**"]\n---\n${CLAUDE}\n`,
    ...saying("src/a.ts", "src/GEMINI.md", "src/CLAUDE.md"),
  };
  const session = await start(await setUp({ config: RULES, files }));
  const requests = whole(await session.prompt("explain @src/a.ts", [IDLE]));
  expectOnce(requests, [CURSOR, CLAUDE, sentence("src/GEMINI.md"), sentence("src/CLAUDE.md")]);
});

scenario("one text that is kept for several hosts arrives once", async ({ host, setUp, start }) => {
  const files = {
    "AGENTS.md": `${CURSOR}\n`,
    "CLAUDE.md": "@AGENTS.md\n",
    ".cursor/rules/a.mdc": `---\nalwaysApply: true\n---\n${CURSOR}\n`,
  };
  const session = await start(await setUp({ config: RULES, files }));
  const requests = await session.prompt("Begin.", [IDLE]);
  // Copilot CLI itself puts both the file and its import in the system prompt, and cuecard adds no third.
  if (host.id === "copilot") expectNone(requests, CURSOR);
  else expectOnce(whole(requests), CURSOR);
});

scenario("a rule with a comment before its front matter arrives once", async ({ setUp, start }) => {
  const files = {
    ".cursor/rules/a.mdc": `<!-- made by a tool -->\n---\nglobs: src/**\n---\n${CURSOR}\n`,
    ".claude/rules/a.md": `<!-- made by a tool -->\n---\npaths: ["src/**"]\n---\n${CLAUDE}\n`,
  };
  const session = await start(await setUp({ config: RULES, files }));
  const requests = whole(await session.prompt("Begin.", [{ shell: "mkdir src && echo 1 > src/a.ts" }, IDLE]));
  expectNone(requests[0], CURSOR);
  expectOnce(requests.at(-1), [CURSOR, CLAUDE]);
});

for (const directory of [".", "pkg"]) {
  scenarioOn(
    "claude-code",
    `linked and imported rules arrive once, started in ${directory}`,
    async ({ setUp, start }) => {
      const shared = [
        "shared/l.md",
        "shared/folder/f.md",
        "shared/claude.md",
        "shared/imported.md",
        "shared/nested.md",
      ];
      const files = saying(...shared, ".claude/rules/plain.md", "pkg/deep/a.ts");
      files["shared/claude.md"] += "@imported.md\n";
      const project = await setUp({ config: RULES, files });
      symlinkSync("../../shared/l.md", join(project.root, ".claude/rules/l.md"));
      symlinkSync("../../shared/folder", join(project.root, ".claude/rules/folder"));
      symlinkSync("shared/claude.md", join(project.root, "CLAUDE.md"));
      symlinkSync("../../shared/nested.md", join(project.root, "pkg/deep/CLAUDE.md"));
      const session = await start({ ...project, root: join(project.root, directory) });
      const requests = whole(await session.prompt("Begin.", [{ read: relative(directory, "pkg/deep/a.ts") }, IDLE]));
      expectOnce(requests.at(-1), [...shared, ".claude/rules/plain.md"].map(sentence));
    },
  );
}

for (const [id, path, settings] of [
  ["gemini", ".gemini/settings.json", { context: { fileName: ["AGENTS.md"] } }],
  ["kilo", "kilo.json", { instructions: [".cursor/rules/*.mdc"] }],
  ["opencode", "opencode.json", { instructions: [".cursor/rules/*.mdc"] }],
]) {
  scenarioOn(id, "a file that the host's settings make it load is not repeated", async ({ setUp, start }) => {
    const files = {
      ...saying("AGENTS.md", "GEMINI.md"),
      ".cursor/rules/a.mdc": `---\nalwaysApply: true\n---\n${CURSOR}\n`,
      [path]: JSON.stringify(settings),
    };
    const session = await start(await setUp({ config: RULES, files }));
    expectOnce(whole(await session.prompt("Begin.")), [sentence("AGENTS.md"), sentence("GEMINI.md"), CURSOR]);
  });
}
