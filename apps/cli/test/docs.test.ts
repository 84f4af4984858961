import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { CODES, referenceOf } from "./support/reference.ts";
import { count, DIST, sandbox } from "./support/sandbox.ts";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const filesIn = (folder: string, ending: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const PAGES = ["README.md", "CONTRIBUTING.md", ...filesIn("docs", ".md")];
const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const examples = (page: string, language: string) =>
  Array.from(read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms")), ([, text]) => text);

function withEveryPlugin() {
  const box = sandbox({ "openspec/config.yaml": "schema: spec-driven\n" });
  box.cli(["init", "--host", "claude-code"]);
  return box;
}

test("the reference tables are those of the code", async () => {
  const reference = referenceOf(withEveryPlugin());
  for (const page of PAGES.filter((each) => read(each).includes("<!-- generated: "))) {
    const current = read(page).replace(
      /(<!-- generated: (\w+) -->\n).*?(?=<!-- \/generated -->)/gs,
      (_, opening, name) => `${opening}${reference[name](basename(page, ".md"))}\n`,
    );
    await expect(current).toMatchFileSnapshot(join(ROOT, page));
  }
});

test("every link between pages leads to a file", () => {
  const links = PAGES.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!http|#)([^)#]+)/g), ([, to]) => join(dirname(page), to)),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test("every link to a section leads to a heading", () => {
  const toAnchor = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const listAnchors = (page: string) => Array.from(read(page).matchAll(/^#+ (.+)$/gm), ([, text]) => toAnchor(text));
  const links = PAGES.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!http)([^)#]*)#([^)]+)\)/g), ([, to, anchor]) => ({
      page,
      target: to ? join(dirname(page), to) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter(({ target, anchor }) => !listAnchors(target).includes(anchor))).toEqual([]);
});

test("every diagnostic code in the source is in the catalogue", () => {
  const folders = ["packages", "plugins", "apps"].flatMap((group) =>
    readdirSync(join(ROOT, group)).map((name) => join(group, name, "src")),
  );
  const sources = folders
    .flatMap((folder) => filesIn(folder, ".ts"))
    .map(read)
    .join("\n");
  const used = Array.from(sources.matchAll(/\bcode: "([a-z]+_[a-z_]+)"/g), ([, code]) => code);
  expect(used.length).toBeGreaterThan(40);
  expect(used.filter((code) => !(code in CODES))).toEqual([]);
});

// The plugin guide's configs name its own plugins, and are run by its own test.
test.each(PAGES.filter((page) => !page.includes("writing-a-plugin") && examples(page, "yaml").length > 0))(
  "the configs in %s are valid",
  (page) => {
    for (const config of examples(page, "yaml")) {
      expect(sandbox({ "cuecard.yaml": config }).json("doctor").config, config).toMatchObject({ valid: true });
    }
  },
);

test("the commands in the getting-started guide all work, in its order", async () => {
  const box = sandbox({ "CLAUDE.md": "", "a.ts": "export const a = 1;\n" });
  symlinkSync(join(DIST, "cuecard.cjs"), join(box.home, "cuecard"));
  const page = read("docs/getting-started.md");
  const lines = Array.from(page.matchAll(/(?:^|`)(cuecard [^`\n]+)/gm), ([, line]) => line.replace(" --follow", ""));
  expect(lines.length).toBeGreaterThan(12);
  for (const line of lines) {
    const { status, stderr } = await box.start(["sh", "-c", line], {
      input: "",
      env: { PATH: `${box.home}:${box.env.PATH}` },
    }).ended;
    expect(status, `${line}: ${stderr}`).toBe(0);
  }
});

test("the README's recap and stop are what a host is sent", async () => {
  const box = sandbox({
    "cuecard.yaml": "resident: false\nplugins: { recap: , command-rules: { presets: [destructive] } }\n",
  });
  symlinkSync(join(DIST, "cuecard.cjs"), join(box.home, "cuecard"));
  box.write({ "src/cart.ts": "export const total = 3;\n" });
  box.cli(["init", "--host", "claude-code"]);
  box.commit();
  const entry = JSON.parse(box.read(".claude/settings.json")).hooks.SessionStart[0].hooks[0].command;
  const env = { PATH: `${box.home}:${box.env.PATH}` };
  async function hook(name: string, fields: object) {
    const input = JSON.stringify({ hook_event_name: name, session_id: "one", cwd: box.root, ...fields });
    const { stdout } = await box.start(["sh", "-c", entry], { input, env }).ended;
    return JSON.parse(stdout || "{}").hookSpecificOutput;
  }
  const shell = (command: string) => ({ tool_name: "Bash", tool_input: { command } });
  const [recap, stop] = examples("README.md", "text");

  await hook("SessionStart", { source: "startup" });
  await hook("UserPromptSubmit", { prompt: "Fix the cart. Do NOT touch billing/." });
  expect(await hook("PreToolUse", shell("git reset --hard"))).toBeUndefined();
  box.write({ "src/cart.ts": "export const total = 4;\n" });
  await hook("PostToolUse", { tool_name: "Edit", tool_input: { file_path: join(box.root, "src/cart.ts") } });
  await hook("PostToolUseFailure", { ...shell("npm test"), error: "Exit code 1\nAssertionError: expected 3 to be 4" });

  expect((await hook("SessionStart", { source: "compact" })).additionalContext).toContain(`${recap}[cuecard:recap/`);
  expect(await hook("PreToolUse", shell("git reset --hard"))).toMatchObject({
    permissionDecision: "ask",
    permissionDecisionReason: stop.trim(),
  });
});

test("the README's preview is what the CLI prints", () => {
  const box = sandbox({ "cuecard.yaml": examples("README.md", "yaml")[0] });
  symlinkSync(join(DIST, "cuecard.cjs"), join(box.home, "cuecard"));
  const env = { PATH: `${box.home}:${box.env.PATH}` };
  box.cli(["todo", "add", "Cover refunds with tests"]);
  expect(examples("README.md", "console")[0]).toContain(`$ cuecard preview\n${box.cli(["preview"], { env }).stdout}`);
});

test("the library's agent loop keeps its blocks in the context and stops a protected write", async () => {
  const box = sandbox({ "agent.mjs": examples("docs/library.md", "js")[0] });
  symlinkSync(join(ROOT, "packages/runtime/node_modules"), join(box.root, "node_modules"));
  const write = (id: string, path: string) => ({ type: "tool_use", id, name: "write", input: { path } });
  const shell = { type: "tool_use", id: "c", name: "bash", input: { command: "echo A=1 >> .env" } };
  box.write({
    "drive.mjs": `import { createAgent } from "./agent.mjs";
      const script = ${JSON.stringify([[write("a", ".env"), write("b", "a.ts"), shell]])}, requests = [], ran = [];
      const agent = createAgent({
        callModel: (messages) => (requests.push(JSON.stringify(messages)), { role: "assistant", content: script.shift() ?? [] }),
        runTool: async ({ id }) => (ran.push(id), await agent.engine.inject({ name: "Late", content: "Just in." }), "ok"),
      });
      await agent.prompt("One");
      agent.messages.splice(0, Infinity, { role: "user", content: "Summary: " + agent.messages[1].content });
      await agent.prompt("Two");
      console.log(JSON.stringify({ requests, ran }));`,
  });
  const { stdout, stderr } = await box.start([process.execPath, "drive.mjs"], { input: "" }).ended;
  expect(stderr).toBe("");
  const { requests, ran } = JSON.parse(stdout);
  expect(ran).toEqual(["b"]);
  expect(requests.map((request) => [count(request, "No dependency upgrades."), count(request, "Just in.")])).toEqual([
    [1, 0],
    [1, 1],
    [2, 1],
  ]);
  expect(requests[1].startsWith(requests[0].slice(0, -1))).toBe(true);
  expect(box.has(".cuecard")).toBe(false);
});
