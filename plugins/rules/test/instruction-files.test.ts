import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { openProject } from "@cuecard/engine";
import { HOSTS } from "@cuecard/hosts";
import { createProject } from "@cuecard/testkit";
import { describe, expect, test } from "vitest";
import rules from "../src/index.ts";

const texts = (turn) => turn.blocks.map((block) => block.content);
const always = (body) => `---\nalwaysApply: true\n---\n${body}\n`;

/** A file's content may be `{ linkTo }`. */
async function make(entries, { options = {}, env = {} } = {}) {
  const project = await createProject({ plugins: [rules], config: { plugins: { rules: options } }, git: false });
  for (const [path, content] of Object.entries(entries)) {
    mkdirSync(dirname(join(project.root, path)), { recursive: true });
    if (content.linkTo) symlinkSync(content.linkTo, join(project.root, path));
    else project.write({ [path]: content });
  }
  let conversations = 0;
  /** A conversation on a host that loads what the host `id` does, or what the given loaders say. */
  const startOn = async (id, directory = ".") => {
    const instructionLoaders = Array.isArray(id) ? id : HOSTS.find((host) => host.id === id).instructionLoaders;
    const cwd = join(project.root, directory);
    const host = { instructionLoaders, contextPoints: ["start", "prompt", "before-tool", "after-tool", "compacted"] };
    const engine = openProject(cwd, { plugins: [rules], host, env: { HOME: join(project.root, "home"), ...env } });
    const conversation = `conversation-${++conversations}`;
    const send = (event) => engine.handle({ conversation, cwd, ...event });
    const call = async (action) => [
      ...texts(await send({ kind: "before-tool", action })),
      ...texts(await send({ kind: "after-tool", action })),
    ];
    const start = await send({ kind: "start" });
    return { start, atStart: texts(start), send, call, read: (path) => call({ reads: [path] }) };
  };
  return { ...project, startOn };
}

const GUIDE = `Install with pnpm, and never commit another lock file.

## Tests
Run the unit tests before each commit. Integration tests need the database, which starts with make db.

## Style
Handlers return a Result and never throw. Money is a whole number of cents, and every time is stored in UTC.
Name a migration after the table that it changes, and keep each one small enough to review in a minute.`;

describe("the root's files", () => {
  test.each([
    "AGENTS.md",
    "agents.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "GEMINI.md",
    "QWEN.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ".clinerules",
    ".clinerules/01-style.txt",
    ".windsurfrules",
    ".windsurf/rules/a.md",
    ".roorules",
    ".roo/rules/deep/a.md",
    ".continuerules",
    ".continue/rules/a.md",
  ])("%s stands from the start, once", async (path) => {
    const agent = await (await make({ [path]: "RULE\n" })).startOn([]);
    expect(agent.start).toMatchObject({ blocks: [{ name: `Rule: ${path}`, content: "RULE" }], diagnostics: [] });
    expect(await agent.read(join(dirname(path), "other.json"))).toEqual([]);
  });

  const three = { "AGENTS.md": "agents", "CLAUDE.md": "claude", "GEMINI.md": "gemini" };
  const override = { "AGENTS.md": "agents", "AGENTS.override.md": "override", "CLAUDE.md": "@AGENTS.md" };
  test.each([
    ["claude-code", three, ["agents", "gemini"]],
    ["codex", three, ["claude", "gemini"]],
    ["gemini", three, ["agents", "claude"]],
    ["opencode", three, ["claude", "gemini"]],
    ["pi", three, ["claude", "gemini"]],
    ["claude-code", { "AGENTS.md": "agents" }, []],
    ["codex", { "CLAUDE.md": "claude" }, ["claude"]],
    ["opencode", { "CLAUDE.md": "claude" }, []],
    ["pi", { "CLAUDE.md": "claude" }, []],
    ["codex", override, []],
    ["gemini", override, ["override"]],
  ])("%s, given %j, is sent %j", async (host, files, expected) => {
    expect((await (await make(files)).startOn(host)).atStart).toEqual(expected);
  });

  test.each([
    ["gemini", ".gemini/settings.json", '{ // ours\n "context": { "fileName": ["AGENTS.md"] }, }', ["cursor"]],
    ["gemini", "home/.gemini/settings.json", '{ "context": { "fileName": "AGENTS.md" } }', ["cursor"]],
    ["gemini", ".gemini/settings.json", "{ broken", ["agents", "cursor"]],
    ["opencode", "opencode.json", '{ "instructions": ["./.cursor/rules/*.mdc", 7] }', []],
  ])("%s loads more when %s is %s", async (host, path, settings, expected) => {
    const project = await make({ "AGENTS.md": "agents", ".cursor/rules/a.mdc": always("cursor"), [path]: settings });
    expect((await project.startOn(host)).atStart).toEqual(expected);
  });

  test("an edit replaces the block, and one to the host's own file sends nothing", async () => {
    const project = await make({ "AGENTS.md": "one", "GEMINI.md": "own" });
    const agent = await project.startOn("gemini");
    project.write({ "AGENTS.md": "two", "GEMINI.md": "new" });
    expect((await agent.send({ kind: "prompt" })).blocks).toMatchObject([{ content: "two", change: "changed" }]);
  });
});

describe("nested files", () => {
  const nested = { "web/a.ts": "", "web/AGENTS.md": "agents", "web/CLAUDE.md": "claude", "web/GEMINI.md": "gemini" };
  const all = ["agents", "claude", "gemini"];
  test.each([
    ["claude-code", { reads: ["web/a.ts"] }, ["agents", "gemini"]],
    ["claude-code", { command: "cat web/a.ts" }, ["agents", "gemini"]],
    ["claude-code", { command: "echo x > web/a.ts" }, all],
    ["codex", { reads: ["web/a.ts"] }, all],
    ["gemini", { writes: ["web/a.ts"] }, ["agents", "claude"]],
    ["gemini", { command: "cat web/a.ts" }, all],
    ["opencode", { reads: ["web/a.ts"] }, ["claude", "gemini"]],
    ["opencode", { writes: ["web/a.ts"] }, all],
  ])("on %s, %j brings %j, and a later call nothing", async (host, action, expected) => {
    const agent = await (await make(nested)).startOn(host);
    expect([agent.atStart, await agent.call(action)]).toEqual([[], expected]);
    expect(await agent.call({ command: "cd web && cat a.ts" })).toEqual([]);
  });

  test("what the host attaches to a file in a prompt is not repeated", async () => {
    const agent = await (await make(nested)).startOn("claude-code");
    expect(texts(await agent.send({ kind: "prompt", prompt: "explain @web/a.ts" }))).toEqual(["agents", "gemini"]);
  });

  test("a call that never ran has loaded nothing", async () => {
    const agent = await (await make({ "web/a.ts": "", "web/CLAUDE.md": "claude" })).startOn("claude-code");
    await agent.send({ kind: "before-tool", action: { reads: ["web/a.ts"] } });
    expect(await agent.call({ command: "cd web && cat a.ts" })).toEqual(["claude"]);
  });

  test("a page of documentation named agents.md is not a rule", async () => {
    const agent = await (await make({ "docs/agents.md": "page", "docs/gemini.md": "page" })).startOn([]);
    expect(await agent.read("docs/index.md")).toEqual([]);
  });

  test("started in a package, Claude Code is sent what it will not load from outside it", async () => {
    const project = await make({
      "CLAUDE.md": "own\n@docs/imported.md",
      "docs/imported.md": "imported",
      "shared/l.md": "linked",
      ".claude/rules/l.md": { linkTo: "../../shared/l.md" },
      ".claude/rules/plain.md": "plain",
      "pkg/a.ts": "",
      "other/CLAUDE.md": "other",
    });
    const inPackage = await project.startOn("claude-code", "pkg");
    expect([inPackage.atStart, await inPackage.read("../other/a.ts")]).toEqual([["imported", "linked"], ["other"]]);
    expect((await project.startOn("claude-code")).atStart).toEqual([]);
  });

  test("started in a package, Cline is sent the root's files, which it loads only from there", async () => {
    const project = await make({ "AGENTS.md": "root", ".clinerules/a.md": "rule", "pkg/AGENTS.md": "own" });
    expect((await project.startOn("cline", "pkg")).atStart).toEqual(["root", "rule"]);
    expect((await project.startOn("cline")).atStart).toEqual([]);
  });

  test("a rule whose front matter the host misses is the host's from the start", async () => {
    const project = await make({ ".claude/rules/a.md": "<!-- made -->\n---\npaths: web/**\n---\nRULE" });
    const write = { command: "echo x > web/a.ts" };
    expect(await (await project.startOn("claude-code")).call(write)).toEqual([]);
    expect(await (await project.startOn("codex")).call(write)).toEqual(["RULE"]);
  });
});

describe("imports and links", () => {
  test.each([
    ["an import", "@AGENTS.md\n"],
    ["an import under a title", "# CLAUDE.md\n\n<!-- shared -->\n@./AGENTS.md\n"],
    ["a link", { linkTo: "AGENTS.md" }],
  ])("with CLAUDE.md as %s, and a Cursor rule of the same text, every host has it once", async (_, claude) => {
    const project = await make({ "AGENTS.md": "RULE\n", "CLAUDE.md": claude, ".cursor/rules/a.mdc": always("RULE") });
    const sent = [];
    for (const host of ["claude-code", "codex", "opencode", "pi", "gemini"]) {
      sent.push((await project.startOn(host)).atStart);
    }
    expect(sent).toEqual([[], [], [], [], ["RULE"]]);
  });

  test("imports come with their file, through a circle, and not from code or from other kinds of file", async () => {
    const claude = "See @docs/a.md and @.env and `@docs/code.md`.\n```\n@docs/code.md\n```";
    const project = await make({
      "CLAUDE.md": claude,
      "docs/a.md": "first @b.md",
      "docs/b.md": "second @a.md @key.md",
      "docs/code.md": "code",
      "docs/key.md": { linkTo: "../.env" },
      ".env": "KEY=1",
    });
    expect((await project.startOn("codex")).atStart).toEqual([claude, "first @b.md", "second @a.md @key.md"]);
    expect((await project.startOn("claude-code")).atStart).toEqual([]);
  });

  test.each([
    ["a linked file", (outside) => ({ "AGENTS.md": { linkTo: `${outside}/a.md` } }), "AGENTS.md"],
    ["a linked folder", (outside) => ({ ".roo/rules": { linkTo: outside } }), ".roo/rules"],
    ["a linked subfolder", (outside) => ({ ".roo/rules/more": { linkTo: outside } }), ".roo/rules/more"],
    ["a linked parent", (outside) => ({ ".roo": { linkTo: dirname(outside) } }), ".roo/rules"],
  ])("%s outside the project is named, and sent only once the user allows it", async (_, layout, target) => {
    const outside = join((await make({ "rules/a.md": "PRIVATE" })).root, "rules");
    const { start } = await (await make(layout(outside))).startOn([]);
    expect(start).toMatchObject({ context: "", diagnostics: [{ code: "rule_outside_project", target }] });
    const allowed = await make(layout(outside), { env: { CUECARD_RULE_DIRECTORIES: outside } });
    expect((await allowed.startOn([])).atStart).toEqual(["PRIVATE"]);
  });

  test("nor does an import, a nested link or a rule in the config bring a file from outside", async () => {
    const outside = join((await make({ "a.md": "PRIVATE" })).root, "a.md");
    const files = { "CLAUDE.md": `Read @${outside}`, "web/AGENTS.md": { linkTo: outside } };
    const project = await make(files, { options: { rules: [{ name: "A", paths: "**", file: outside }] } });
    const agent = await project.startOn([]);
    expect(agent.atStart).toEqual([files["CLAUDE.md"]]);
    expect(await agent.send({ kind: "before-tool", action: { reads: ["web/a.ts"] } })).toMatchObject({
      context: "",
      diagnostics: [{ code: "rule_outside_project", target: "web/AGENTS.md" }],
    });
  });
});

describe("copies", () => {
  const copyFor = (tool) => `# ${tool}.md\n\nThis file guides ${tool}.\n\n${GUIDE}\n`;
  const copies = { "AGENTS.md": copyFor("AGENTS"), "CLAUDE.md": copyFor("CLAUDE"), "GEMINI.md": copyFor("GEMINI") };

  test.each(HOSTS.map(({ id }) => id))("%s, which has its own near copy, gets no second", async (host) => {
    expect((await (await make({ ...copies, ".cursorrules": GUIDE })).startOn(host)).atStart).toEqual([]);
  });

  test("a host that has none gets one", async () => {
    expect((await (await make(copies)).startOn([])).atStart).toEqual([copies["AGENTS.md"].trim()]);
  });

  test("a host that cuecard does not know can name its own file", async () => {
    const project = await make({ ...copies, "ACME.md": copyFor("ACME") });
    expect((await project.startOn([{ files: ["ACME.md"], on: ["start"] }])).atStart).toEqual([]);
  });

  test("short files that differ only in their title are copies, and those that differ in a word are not", async () => {
    const project = await make({
      "AGENTS.md": "# Agents\nRun every migration by hand in staging.",
      "CLAUDE.md": "# Claude\nRun every migration by hand in staging.",
      ".cursorrules": "Run every migration by hand in production.",
    });
    expect((await project.startOn("codex")).atStart).toEqual(["Run every migration by hand in production."]);
  });

  test("a file that adds much is sent without the sections that the model has", async () => {
    const more = `### Flaky ones\n${"Mark it, and open a ticket. ".repeat(3)}Then tell the owner of the module today, who decides whether it blocks the release or waits for the next one.`;
    const project = await make({ "AGENTS.md": GUIDE, "CLAUDE.md": GUIDE.replace("## Style", `${more}\n\n## Style`) });
    expect((await project.startOn("codex")).atStart).toEqual([
      `Install with pnpm, and never commit another lock file.\n\n## Tests\n\n${more}`,
    ]);
  });

  test("one tool's long retelling becomes a pointer, unlike AGENTS.md and a long file on another subject", async () => {
    const words = (stem) => Array.from({ length: 400 }, (_, index) => `${stem}${index}`);
    const [own, retold, other] = [words("go"), words("go").reverse(), words("css")].map((list) => list.join(" "));
    const project = await make({ "CLAUDE.md": own, ".github/copilot-instructions.md": retold, ".cursorrules": other });
    expect((await project.startOn("claude-code")).atStart).toEqual([
      `${project.root}/.github/copilot-instructions.md has another tool's version of these instructions. Read it if yours leave a gap.`,
      other,
    ]);
    const shared = await make({ "CLAUDE.md": own, "AGENTS.md": retold });
    expect((await shared.startOn("claude-code")).atStart).toEqual([retold]);
  });

  test("packages whose files come from one template each get their own", async () => {
    const files = { "a/AGENTS.md": `${GUIDE}\nPort 1.`, "b/CLAUDE.md": `${GUIDE}\nPort 2.` };
    const agent = await (await make(files)).startOn("codex");
    expect(await agent.call({ reads: ["a/x.ts", "b/x.ts"] })).toEqual(Object.values(files));
  });

  test("a standing rule stays when the host later loads the same text for one directory", async () => {
    const agent = await (await make({ ".cursorrules": "RULE", "web/CLAUDE.md": "RULE" })).startOn("claude-code");
    expect([agent.atStart, await agent.read("web/a.ts"), await agent.read("a.ts")]).toEqual([["RULE"], [], []]);
  });
});

test.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("an import spelled in %s finds a file that is named in %s", async (spelled, named) => {
  const path = "docs/règles.md";
  const project = await make({ "CLAUDE.md": `See @${path.normalize(spelled)} too.`, [path.normalize(named)]: "Tabs." });
  expect((await project.startOn("codex")).atStart).toContain("Tabs.");
});
