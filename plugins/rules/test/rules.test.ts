import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { openProject } from "@cuecard/engine";
import { createProject } from "@cuecard/testkit";
import { describe, expect, test } from "vitest";
import rules from "../src/index.ts";

const make = (files, options = {}) =>
  createProject({ files, plugins: [rules], config: { plugins: { rules: options } } });
const open = async (project, loadsRules = []) => {
  const agent = project.converse({ host: { loadsRules } });
  await agent.start();
  return agent;
};
const texts = (turn) => turn.blocks.map((block) => block.content);
const file = (head, body = "RULE") => `---\n${head}\n---\n${body}\n`;
const sql = { rules: [{ name: "SQL", paths: "db/**/*.sql", content: "Migrations only go forward." }] };
const SQL = ["Migrations only go forward."];

describe("delivery", () => {
  test("creating a file in a folder that does not exist brings the rule", async () => {
    const agent = await open(await make({}, sql));
    const turn = await agent.write("db/new/001.sql", "select 1");
    expect(turn.context).toContain("# Rule: SQL\nMigrations only go forward.");
  });

  test.each(["cat db/a.sql", "head -n 5 db/a.sql", "cd db && sed -n 1,9p a.sql", "echo x > db/b.sql"])(
    "`%s` brings the rule once",
    async (command) => {
      const agent = await open(await make({ "db/a.sql": "" }, sql));
      expect(texts(await agent.shell(command))).toEqual(SQL);
      expect(texts(await agent.read("db/a.sql"))).toEqual([]);
    },
  );

  test("a search, another file and a file outside the project bring nothing", async () => {
    const agent = await open(
      await make({ "db/a.sql": "", "db/a.md": "" }, { rules: [{ ...sql.rules[0], paths: "*.sql" }] }),
    );
    for (const turn of [await agent.search("db"), await agent.read("db/a.md"), await agent.read("../db/a.sql")]) {
      expect(turn.context).toBe("");
    }
  });

  test("after a compaction the rule waits until a file is next touched", async () => {
    const agent = await open(await make({ "db/a.sql": "" }, sql));
    await agent.read("db/a.sql");
    expect(texts(await agent.compact())).toEqual([]);
    expect(texts(await agent.prompt("go on"))).toEqual([]);
    expect(texts(await agent.read("db/a.sql"))).toEqual(SQL);
    expect(texts(await agent.subagent().read("db/a.sql"))).toEqual(SQL);
  });

  test("a rule that is added, reworded or rescoped counts from the next call", async () => {
    const project = await make({ "a.ts": "", "b.py": "" });
    const agent = await open(project);
    expect(texts(await agent.read("a.ts"))).toEqual([]);
    project.write({ ".cursor/rules/a.mdc": file("globs: *.ts", "one") });
    expect(texts(await agent.read("a.ts"))).toEqual(["one"]);
    project.write({ ".cursor/rules/a.mdc": file("globs: **/*.py", "two") });
    expect(texts(await agent.read("a.ts"))).toEqual([]);
    expect(texts(await agent.read("b.py"))).toEqual(["two"]);
  });

  test("in a large folder that has long been unchanged, an edit and a new subfolder count at once", async () => {
    const entries = Array.from({ length: 50 }, (_, index) => [`.cursor/rules/${index}.mdc`, file("globs: *.go")]);
    const project = await make({ "a.ts": "", ...Object.fromEntries(entries) });
    // Files this old are served from memory.
    await setTimeout(50);
    const agent = await open(project);
    expect(texts(await agent.read("a.ts"))).toEqual([]);
    project.write({ ".cursor/rules/7.mdc": file("globs: *.ts") });
    expect(texts(await agent.read("a.ts"))).toEqual(["RULE"]);
    project.write({ ".cursor/rules/new/a.mdc": file("globs: *.ts", "NEW") });
    expect(texts(await agent.read("a.ts"))).toEqual(["NEW"]);
  });

  test("a rule that always applies stands from the start until its file goes", async () => {
    const project = await make({ ".cursor/rules/a.mdc": file("globs: *.py\nalwaysApply: true") });
    const agent = project.converse({ host: { loadsRules: [] } });
    expect(texts(await agent.start())).toEqual(["RULE"]);
    expect(texts(await agent.compact())).toEqual(["RULE"]);
    project.write({ ".cursor/rules/a.mdc": null });
    expect((await agent.prompt("go")).blocks.map((block) => block.change)).toEqual(["withdrawn"]);
  });

  test("a rule too long for the host becomes a pointer to its file", async () => {
    const project = await make(
      { "a.ts": "", "docs/ts.md": "word ".repeat(5000) },
      { rules: [{ name: "TS", paths: ["*.ts"], file: "docs/ts.md" }] },
    );
    const { context } = await (await open(project)).read("a.ts");
    expect(context).toContain(`${project.root}/docs/ts.md applies here and is too long to include.`);
  });

  test("one rule kept in several formats comes once, and `sources` leaves a format out", async () => {
    const files = {
      "a.ts": "",
      ".cursor/rules/a.mdc": file("globs: *.ts"),
      ".github/instructions/a.instructions.md": file("applyTo: '**/*.ts'"),
    };
    expect(texts(await (await open(await make(files))).read("a.ts"))).toEqual(["RULE"]);
    expect(texts(await (await open(await make(files, { sources: ["kiro"] }))).read("a.ts"))).toEqual([]);
  });
});

describe("a file that a prompt names with @", () => {
  const files = { "db/a.sql": "", "db/two words.sql": "", "db/说明.sql": "" };

  test.each([
    "explain @db/a.sql",
    "what does (@./db/a.sql) do?",
    "@db/a.sql's index",
    "see @db/a.sql#L3-9, please",
    "see @db/a.sql:12.",
    'read @"db/two words.sql"',
    "read @db/two\\ words.sql",
    "看看 @db/说明.sql，谢谢",
  ])("brings its rule with the prompt %j, and not again", async (prompt) => {
    const agent = await open(await make(files, sql));
    expect(texts(await agent.prompt(prompt))).toEqual(SQL);
    expect(texts(await agent.read("db/a.sql"))).toEqual([]);
  });

  test.each(["explain db/a.sql", "mail me@db/a.sql", "explain @db/none.sql", "list @db", `@${"x".repeat(5000)}`])(
    "brings nothing where no file is attached: %#",
    async (prompt) => {
      const agent = await open(await make(files, sql));
      expect(await agent.prompt(prompt)).toMatchObject({ context: "", diagnostics: [] });
    },
  );
});

describe("where the agent starts", () => {
  const startIn = async (cwd, loadsRules = []) => {
    const engine = openProject(cwd, { plugins: [rules], host: { loadsRules } });
    const send = async (event) => texts(await engine.handle({ conversation: cwd, cwd, ...event }));
    return {
      atStart: await send({ kind: "start" }),
      read: (path) => send({ kind: "before-tool", action: { reads: [path] } }),
    };
  };
  const apps = { "apps/shop/package.json": "{}", "apps/blog/package.json": "{}" };

  test("a root rule reaches the app that it covers, and no other", async () => {
    const { root } = await make(apps, { rules: [{ name: "Shop", paths: "apps/shop/**", content: "SHOP" }] });
    expect(await (await startIn(`${root}/apps/shop`)).read("src/a.ts")).toEqual(["SHOP"]);
    expect(await (await startIn(`${root}/apps/blog`)).read("src/a.ts")).toEqual([]);
  });

  test("an AGENTS.md above the start is the host's to load, and one elsewhere is ours", async () => {
    const { root } = await make({ ...apps, "apps/AGENTS.md": "APPS", "apps/blog/AGENTS.md": "BLOG" });
    const agent = await startIn(`${root}/apps/shop`, ["agents-md-above"]);
    expect([await agent.read("src/a.ts"), await agent.read("../blog/a.ts")]).toEqual([[], ["BLOG"]]);
  });

  test("a worktree inside the main checkout gets its own wording, once", async () => {
    const project = await make({ ".claude/rules/style.md": file("paths: '*.ts'", "main wording") });
    project.git("worktree", "add", "--quiet", "trees/fix");
    project.write({ "trees/fix/.claude/rules/style.md": file("paths: '*.ts'", "worktree wording") });
    const agent = await startIn(`${project.root}/trees/fix`);
    expect([agent.atStart, await agent.read("a.ts"), await agent.read("b.ts")]).toEqual([[], ["worktree wording"], []]);
  });
});

describe("formats", () => {
  const cursor = ".cursor/rules/a.mdc";
  const copilot = ".github/instructions/deep/a.instructions.md";
  const kiro = ".kiro/steering/a.md";
  test.each([
    [".claude/rules/web/a.md", 'paths:\n  - "src/**/*.{ts,tsx}"', "src/a/b.tsx", "lib/src/b.ts"],
    [".claude/rules/a.md", "paths: src/api", "src/api/a.ts", "src/apis/a.ts"],
    [cursor, "description: Use: this\nglobs: *.ts,*.tsx\nalwaysApply: false", "src/a.tsx", "a.js"],
    [cursor, 'globs: "a/**", "b/**"', "b/.hidden", "c/a"],
    [cursor, 'globs: ["**/*.ts", "!**/*.test.ts"]', "a.ts", "a.test.ts"],
    [cursor, "globs: app/(shop)/[id]/*.tsx", "app/(shop)/[id]/page.tsx", "app/shop/[id]/page.tsx"],
    [cursor, "globs: src\\**\\*.{ts, tsx}", "src/a/b.tsx", "b.tsx"],
    [cursor, "globs: app/[...slug]/**", "app/[...slug]/page.tsx", "app/s/page.tsx"],
    [cursor, "globs: app/[[...slug]]/**", "app/[[...slug]]/page.tsx", "app/s/page.tsx"],
    [cursor, "globs: routes/[user-id].*", "routes/[user-id].tsx", "routes/u.tsx"],
    [cursor, "globs: src/[a-c]/*.[ch]", "src/b/a.h", "src/d/a.h"],
    [cursor, "globs: **/*.ts **/*.tsx", "src/a.tsx", "a.js"],
    [cursor, "globs: *.ts; *.{tsx}", "src/a.tsx", "a.js"],
    [cursor, "globs: My Docs/**", "My Docs/a.md", "Docs/a.md"],
    [kiro, "inclusion: conditional\nfileMatchPattern: '*.c'", "a.c", "a.o"],
    [cursor, "globs: ./Makefile", "Makefile", "lib/Makefile"],
    [".cursor/rules/文档/RULE.MD", "Globs: 文档/**", "文档/说明.md", "docs/a.md"],
    ["web/.cursor/rules/a.mdc", "globs: src/**", "web/src/a.ts", "src/a.ts"],
    ["web/.cursor/rules/a.mdc", "globs: web/src/**", "web/src/a.ts", "web/a.ts"],
    ["web/.cursor/rules/a.mdc", "alwaysApply: true", "web/a.ts", "webs/a.ts"],
    [copilot, "applyTo: '**.go, **/*.{mod,sum}'", "cmd/a.go", "a.rs"],
    [kiro, "inclusion: fileMatch\nfileMatchPattern: ['*.tf', 'infra/']", "infra/x/a.sh", "a.sh"],
    [kiro, 'inclusion: fileMatch\nfileMatchPattern: "*.c|*.h"', "a.h", "a.o"],
    ["web/AGENTS.md", "title: Web", "web/deep/a.ts", "a.ts"],
    ["web/CLAUDE.md", "title: Web", "web/deep/a.ts", "a.ts"],
    ["web/Gemini.MD", "title: Web", "web/deep/a.ts", "a.ts"],
    [".clinerules/a.md", "paths:\n  - 'src/**'", "src/a.ts", "a.ts"],
    [".windsurf/rules/a.md", "trigger: glob\nglobs: *.py, *.pyi", "src/a.pyi", "a.ts"],
    [".continue/rules/a.md", "name: Docs\nglobs: ['docs/**']\nalwaysApply: false", "docs/a.md", "a.md"],
  ])("%s with %j covers %s and not %s", async (path, head, covered, other) => {
    const agent = await open(await make({ [path]: file(head) }));
    expect(texts(await agent.write(other, ""))).toEqual([]);
    expect(texts(await agent.write(covered, ""))).toEqual(["RULE"]);
  });

  test("only what its own tool would attach is delivered", async () => {
    const project = await make({
      ".clinerules/workflows/release.md": "workflow",
      ".clinerules/off.md": file("paths: []", "off"),
      ".windsurf/rules/manual.md": file("trigger: manual\nglobs: '**'", "manual"),
      ".windsurf/rules/asked.md": file("trigger: model_decision", "asked"),
      ".continue/rules/asked.md": file("alwaysApply: false\ndescription: x", "asked"),
      ".continue/rules/regex.md": file("regex: '^import'", "regex"),
      ".roo/rules-architect/a.md": "one mode",
      "node_modules/x/AGENTS.md": "dependency",
      ".claude/rules/plain.md": "claude always",
      ".kiro/steering/plain.md": "kiro always",
      ".kiro/steering/manual.md": file("inclusion: manual", "manual"),
      ".kiro/steering/auto.md": file("inclusion: auto\nname: x", "auto"),
      ".cursor/rules/asked.mdc": file("description: on request\nglobs:\nalwaysApply: false", "asked"),
      ".github/instructions/none.instructions.md": "no applyTo",
      ".github/instructions/README.md": file("applyTo: '**'", "readme"),
      ".github/instructions/review.instructions.md": file("applyTo: '**'\nexcludeAgent: coding-agent", "review"),
    });
    const agent = project.converse({ host: { loadsRules: [] } });
    expect(texts(await agent.start())).toEqual(["claude always", "kiro always"]);
    expect(texts(await agent.write("node_modules/x/a.js", ""))).toEqual([]);
  });

  const clean = file("globs: *.ts", "Café\nsecond line");
  test.each([
    ["a BOM", `\ufeff${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["Windows-1252", Buffer.from(clean, "latin1")],
    ["blank lines first", `\n\n${clean}`],
    ["a comment first", `<!-- made by a tool -->\n${clean}`],
    ["comments of several lines first", `<!--\nDo not edit.\n\nReally.\n-->\n\n<!-- v2 -->${clean}`],
  ])("a file saved with %s reads as a clean one", async (_, content) => {
    const agent = await open(await make({ [cursor]: content }));
    expect(texts(await agent.write("a.ts", ""))).toEqual(["Café\nsecond line"]);
  });
});

describe("what the host loads by itself", () => {
  const files = {
    "web/a.ts": "",
    ".claude/rules/a.md": file("paths: web/**"),
    ".cursor/rules/a.mdc": file("globs: web/**"),
  };

  test("is not repeated, nor is a copy of it in another format, until a compaction", async () => {
    const agent = await open(await make({ ...files, ".claude/rules/plain.md": "always" }), ["claude-rules"]);
    expect(texts(await agent.shell("cat web/a.ts"))).toEqual([]);
    expect(texts(await agent.shell("echo x > web/b.ts"))).toEqual([]);
    expect(texts(await agent.compact())).toEqual([]);
    expect(texts(await agent.shell("cd web && cat a.ts"))).toEqual(["RULE"]);
  });

  const claude = ["claude-md", "agents-md-above", "agents-md-below"];
  test.each([
    [["agents-md-below"], {}, "read", []],
    [["agents-md-below"], {}, "write", ["WEB"]],
    [["agents-md-above"], {}, "read", ["WEB"]],
    [claude, {}, "read", []],
    [claude, { "CLAUDE.md": "other" }, "read", ["WEB"]],
    [claude, { "CLAUDE.md": "other", "web/CLAUDE.md": "@AGENTS.md\n" }, "read", []],
  ])("loading %j, with %j, a %s brings %j of a nested AGENTS.md", async (loads, more, call, expected) => {
    const agent = await open(await make({ "web/a.ts": "", "web/AGENTS.md": "WEB", ...more }), loads);
    expect(texts(await agent[call]("web/a.ts", "x"))).toEqual(expected);
  });
});

describe("bad input", () => {
  test("doctor names each rule that cannot be used, and the others still arrive", async () => {
    const project = await make(
      {
        "a.ts": "",
        ".cursor/rules/good.mdc": file("globs: *.ts, src/{a"),
        ".cursor/rules/huge.mdc": file("globs: *.ts", "x".repeat(2 ** 20)),
        ".cursor/rules/open.mdc": "---\nglobs: *.ts\ntext",
        ".kiro/steering/bare.md": file("inclusion: fileMatch"),
        "web/AGENTS.md": "bin\0ary",
      },
      { rules: [{ name: "Gone", paths: "*.ts", file: "gone.md" }] },
    );
    symlinkSync("nowhere", join(project.root, ".cursor/rules/link.mdc"));
    symlinkSync("../..", join(project.root, ".cursor/rules/up"));
    symlinkSync("loop", join(project.root, ".cursor/rules/loop"));
    expect((await project.check()).map(({ code, target }) => `${code} ${target}`).sort()).toEqual([
      "rule_malformed .cursor/rules/good.mdc",
      "rule_malformed .cursor/rules/open.mdc",
      "rule_malformed .kiro/steering/bare.md",
      "rule_unreadable .cursor/rules/huge.mdc",
      "rule_unreadable .cursor/rules/link.mdc",
      "rule_unreadable gone.md",
      "rule_unreadable web/AGENTS.md",
    ]);
    expect(texts(await (await open(project)).read("a.ts"))).toEqual(["RULE"]);
  });

  test("a link to a file that is not Markdown sends nothing", async () => {
    const project = await make({ ".env": "KEY=1", ".kiro/steering/.keep": "" });
    symlinkSync("../../.env", join(project.root, ".kiro/steering/a.md"));
    expect(await project.converse().start()).toMatchObject({ context: "", diagnostics: [{ code: "rule_unreadable" }] });
  });

  test("doctor names a rule with text before its front matter, which still gets its scope", async () => {
    const project = await make({ ".kiro/steering/a.md": `# Types\n\n${file("fileMatchPattern: '*.ts'")}` });
    expect(await project.check()).toMatchObject([{ code: "rule_malformed", target: ".kiro/steering/a.md" }]);
    const agent = project.converse();
    expect(await agent.start()).toMatchObject({ context: "", diagnostics: [] });
    expect(texts(await agent.write("a.ts", ""))).toEqual(["# Types\nRULE"]);
  });

  test.each(["---\nKeep it short\n---\nRULE", `Write rules so:\n\`\`\`\n${file("paths: a")}\`\`\``])(
    "what only looks like front matter is sent as text: %j",
    async (text) => {
      expect(texts(await (await make({ ".kiro/steering/a.md": text })).converse().start())).toEqual([text]);
    },
  );

  test("a linked folder of shared rules is read", async () => {
    const project = await make({ "shared/a.md": file("paths: '*.ts'"), ".claude/rules/.keep": "" });
    symlinkSync("../../shared", join(project.root, ".claude/rules/shared"));
    expect(texts(await (await open(project)).write("a.ts", ""))).toEqual(["RULE"]);
  });
});
