import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "@cuecard/testkit";
import { describe, expect, test } from "vitest";
// Loaded ahead, since compiling them on a busy machine would use up the two seconds of a hook.
import "../src/guard.ts";
import "../src/reads/searched-secrets.ts";
import "../src/reads/staged-secrets.ts";
import "../src/writes/git-clean.ts";
import plugin from "../src/index.ts";

const PATHS = [
  { pattern: ".env*", read: "ask", untrackedOnly: true },
  "!.env.example",
  { pattern: "keys/**", read: "deny", reason: "Use the test key." },
  "vault/**",
];
const TRACKED = {
  ".gitignore": ".env\nkeys\ndist\n",
  "test/.env.ci": "API_KEY=fake",
  "vault/a": "1",
  "src/a.js": "TODO",
};
const UNTRACKED = { ".env": "API_KEY=real\r\n", "api/.env": "DB_URL=real", ".env.example": "", "keys/id": "private" };

async function setUp(paths = PATHS) {
  const project = await createProject({
    files: TRACKED,
    plugins: [plugin],
    config: { plugins: { "protected-paths": { paths } } },
  });
  project.write({ ...UNTRACKED, "dist/a.js": "" });
  const agent = project.converse();
  return { project, agent, decide: async (command) => (await agent.shell(command)).decision };
}

const { project, agent, decide } = await setUp();
symlinkSync("../.env", join(project.root, "dist/settings"));

test("a read tool is stopped at a secret, with what to do instead", async () => {
  expect(await agent.read(".env")).toMatchObject({
    decision: "ask",
    reason:
      ".env is protected by the pattern .env*. Its content must not reach the model. A program may load it, and grep -q tells whether it holds a name. Anything more is the user's decision.",
  });
  expect(await agent.read("keys/id")).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("Use the test key."),
  });
  expect((await agent.read("dist/settings")).decision).toBe("ask");
});

test.each([".env.example", "test/.env.ci", "vault/a"])("a read of %s passes", async (path) => {
  expect((await agent.read(path)).decision).toBe("none");
});

test("tracked and untracked secrets are told apart, however many a command names", async () => {
  const { project, decide } = await setUp();
  const fixtures = ["a/.env.ci", "b/.env.ci", "c/.env.ci", "[d]/.env.ci"];
  project.write(Object.fromEntries(fixtures.map((path) => [path, "A=fake"])));
  project.git("--literal-pathspecs", "add", ...fixtures);
  project.write({ "d/.env.ci": "A=real" });
  const quoted = fixtures.map((path) => `'${path}'`);

  for (const count of [1, 2, 3, 4]) {
    const tracked = quoted.slice(-count).join(" ");
    expect(await decide(`cat ${tracked}`)).toBe("none");
    expect(await decide(`cat ${tracked} d/.env.ci`)).toBe("ask");
    expect(await decide(`cat d/.env.ci ${tracked}`)).toBe("ask");
  }
});

test("a fixture is a secret as soon as git stops tracking it", async () => {
  const { project, decide } = await setUp();
  // An answer is remembered only once the index is a moment old.
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect(await decide("cat test/.env.ci")).toBe("none");
  project.git("rm", "--cached", "test/.env.ci");
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect(await decide("cat test/.env.ci")).toBe("ask");
});

test("a tracked fixture may be written, unless another pattern covers it", async () => {
  expect(await decide("touch test/.env.ci")).toBe("none");
  expect(await decide("touch test/.env.new")).toBe("ask");
  expect(await (await setUp(["test/**", ...PATHS])).decide("touch test/.env.ci")).toBe("ask");
});

test("a search tool is stopped at a secret that it is sent to, and a listing tool is not", async () => {
  const call = async (tool, path) =>
    (await agent.send({ kind: "before-tool", tool, action: { searches: [path] } })).decision;
  expect([await call("Grep", ".env"), await call("Grep", "keys")]).toEqual(["ask", "deny"]);
  expect([await call("Grep", "."), await call("Glob", "keys")]).toEqual(["none", "none"]);
});

test.each([
  "cat .env",
  "cd api && head -1 .e*",
  "grep KEY .ENV",
  "cat dist/settings",
  "source .env && echo $API_KEY",
  "find . -name '.env' -exec cat {} +",
  "grep -rn API_KEY .",
  "grep -riE '(db|cache)_url' api",
  "grep -r '^API_[[:upper:]]\\+=' --include='.env*' .",
  "rg -uu API_KEY",
  "rg API_KEY -g '.env*'",
  "git add -f .env",
  "git add --force api",
  "cd api && git add -f '*'",
])("`%s` asks", async (command) => expect(await decide(command)).toBe("ask"));

test.each([
  "source .env && npm start",
  "export $(grep -v '^#' .env | xargs) && npm start",
  "node --env-file=.env src/a.js",
  "docker compose --env-file .env up",
  "grep -q API_KEY .env",
  "ls -l .env keys; test -f .env; wc -l .env",
  "cat .env.example test/.env.ci",
  "grep -rn TODO .",
  "grep -rl API_KEY .",
  "grep -r API_KEY . --exclude='.env*'",
  "grep -r API_KEY --include='*.js' .",
  "rg API_KEY",
  "rg --hidden API_KEY",
  "git add -A && git commit -m 'Load .env'",
  "git add -f dist",
  "git restore '*.json' '*env'",
])("`%s` passes", async (command) => expect(await decide(command)).toBe("none"));

test.each([
  ["Get-Content .env", "ask"],
  ["Select-String KEY .env", "ask"],
  ["Test-Path .env", "none"],
])("in PowerShell, `%s` gives %s", async (command, decision) => {
  const turn = await agent.send({ kind: "before-tool", action: { command, dialect: "powershell" } });
  expect(turn.decision).toBe(decision);
});

test("a search whose expression never ends is taken to match", async () => {
  const other = await setUp();
  other.project.write({ "api/.env": "a".repeat(100) });
  expect(await other.decide("grep -rE '(a+)+b' api")).toBe("ask");
});

test("a secret that git does not ignore stops an add of everything", async () => {
  const other = await setUp();
  other.project.write({ "api/.env.local": "A=1" });
  expect(await other.agent.shell("git add .")).toMatchObject({
    decision: "ask",
    reason: expect.stringMatching(/^api\/\.env\.local is protected .* This would put it in a commit\./),
  });
  expect([await other.decide("git add -u"), await other.decide("git add src")]).toEqual(["none", "none"]);
});

test("without `read`, a secret may be read and added", async () => {
  const other = await setUp([".env*"]);
  for (const command of ["cat .env", "grep -r KEY .", "git add -f .env"])
    expect(await other.decide(command)).toBe("none");
});

describe("git clean", async () => {
  const other = await setUp([".env"]);

  test.each(["git clean -fdx", "git clean -fX", "git clean -fd -x -e /.env"])(
    "is stopped where `%s` takes a protected file",
    async (command) => {
      expect(await other.agent.shell(command)).toMatchObject({
        decision: "ask",
        reason: expect.stringContaining(".env is protected by the pattern .env."),
      });
    },
  );

  test.each(["git clean -fd", "git clean -ndx", "git clean -fdx dist", "git clean -fdx -e .env"])(
    "passes as `%s`",
    async (command) => {
      expect(await other.decide(command)).toBe("none");
    },
  );
});
