import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "@cuecard/testkit";
import { describe, expect, test } from "vitest";
// Loaded ahead, since compiling it on a busy machine would use up the two seconds of the first hook.
import "../src/guard.ts";
import plugin from "../src/index.ts";

const FILES = { "vault/a.txt": "1", "src/ui/view.ts": "", "docs/a.md": "", "n.txt": "" };

async function protecting(paths, files = {}) {
  const config = { plugins: { "protected-paths": paths && { paths } } };
  const project = await createProject({ files: { ...FILES, ...files }, plugins: [plugin], config });
  return { project, agent: project.converse({ host: { hookFiles: [".claude/settings.json"] } }) };
}

const manyFiles = (directory) =>
  Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`${directory}/${n}.js`, ""]));

describe("the block", () => {
  test("lists the patterns, with their exceptions and reasons", async () => {
    const { agent } = await protecting([
      ".env*",
      "*.pem",
      "!.env.example",
      "!.env.sample",
      { pattern: "gen/**", reason: "Run\nmake.", decision: "deny" },
      { pattern: "*.key", read: "ask", untrackedOnly: true },
    ]);
    expect((await agent.start()).blocks.map(({ content }) => content)).toEqual([
      "Ask the user before you change:\n- .env*, *.pem\n- except .env.{example,sample}\n- gen/** (never change): Run make.\n- untracked *.key (ask before you read, too)",
    ]);
  });

  test("is absent when there are no patterns", async () => {
    const { agent } = await protecting([]);
    expect((await agent.start()).blocks).toEqual([]);
  });

  test("a subagent gets it once, and is stopped too", async () => {
    const { agent } = await protecting(["vault/**"]);
    await agent.start();
    const child = agent.subagent();
    expect((await child.start()).blocks).toHaveLength(1);
    expect(await child.write("vault/a.txt")).toMatchObject({ decision: "ask", blocks: [] });
  });
});

describe("file tools", async () => {
  const { project, agent } = await protecting(["vault/**", "./café/", "*.PEM"]);
  symlinkSync("vault", join(project.root, "shortcut"));

  test.each([
    ["a detour", "src/../vault/a.txt", "ask"],
    ["a link", "shortcut/a.txt", "ask"],
    ["a link", "shortcut/x/b.txt", "ask"],
    ["a longer name", "vaulted/a.txt", "none"],
    ["other letter case", "Vault/A.TXT", "ask"],
    ["backslashes", "vault\\keys\\a.txt", "ask"],
    ["backslashes", "vault/keys\\a.txt", "ask"],
    ["a decomposed accent", "cafe\u0301/menu.md", "ask"],
    ["a pattern in capitals", "src/site.pem", "ask"],
    ["another directory of the name", "src/vault/a.txt", "none"],
    ["cuecard's config", "cuecard.yaml", "ask"],
    ["cuecard's local config", "Cuecard.Local.yaml", "ask"],
    ["cuecard's state", ".cuecard/anything.json", "ask"],
    ["a host's hooks", ".claude/settings.json", "ask"],
    ["beside a host's hooks", ".claude/notes.md", "none"],
  ])("%s: a write to %s gives %s", async (_, path, decision) => {
    expect((await agent.write(path)).decision).toBe(decision);
  });

  test("a read passes", async () => {
    expect((await agent.read("vault/a.txt")).decision).toBe("none");
  });

  test("by default .env files are protected, and .env.example is not", async () => {
    const { agent } = await protecting(null);
    expect((await agent.write("src/.env.local")).decision).toBe("ask");
    expect((await agent.write(".env.example")).decision).toBe("none");
  });

  test("a pattern that denies wins over a wider one, and gives its reason", async () => {
    const { agent } = await protecting([
      { pattern: "vault/keys/**", decision: "deny", reason: "Use rotate.sh" },
      "vault/",
    ]);
    expect(await agent.write("vault/keys/id")).toMatchObject({
      decision: "deny",
      reason: "vault/keys/id is protected by the pattern vault/keys/**. Use rotate.sh. It may not be changed.",
    });
    expect((await agent.write("vault/a.txt")).decision).toBe("ask");
  });
});

describe("the shell", async () => {
  const files = {
    ...manyFiles("app"),
    "app/z/deep/.env": "",
    ...manyFiles("dist"),
    "node_modules/lib/.env": "",
    ".claude/settings.json": "{}",
  };
  const { agent } = await protecting(["vault/**", ".env"], files);

  test.each([
    "date >> vault/a.txt",
    "sed -i s/1/2/ vault/a.txt",
    "tee vault/a.txt < n.txt",
    "mv n.txt vault/",
    `node -e "fs.writeFileSync('vault/a.txt','')"`,
    "cd src/ui && touch ../../vault/a.txt",
  ])("%s is stopped, with the path and the pattern", async (command) => {
    const { decision, reason } = await agent.shell(command);
    expect(decision).toBe("ask");
    expect(reason).toMatch(
      /^vault\/[an]\.txt is protected by the pattern vault\/\*\*\. Changing it is the user's decision\.$/,
    );
  });

  test.each([
    "grep -rn vault/a.txt docs",
    'echo "see vault/a.txt" > notes.md',
    'git commit -m "explain vault/a.txt"',
    "git switch main",
    "git pull",
    "git stash",
    "npm install",
    "rm -rf node_modules dist",
    "docker compose --env-file .env up",
    "npm test -- vault/a.txt",
    'gh pr create --title x --body "Keeps vault/a.txt"',
    "frob 'unclosed",
    "echo A=1 > /nowhere/run-$$/.env",
    "npx dotenv-cli -e .env -- next dev",
    "dotenvx run -f .env -- node app.js",
    "node -r dotenv/config app.js dotenv_config_path=.env",
    `node -e "require('dotenv').config({ path: '.env' })"`,
    `python3 -c "print(Settings(_env_file='.env').port)"`,
    'docker run -v "$PWD/.env:/app/.env:ro" app',
    "docker compose exec web cat .env",
    "docker cp .env web:/app/.env",
    "aws s3 cp vault/a.txt s3://bucket/a.txt",
    "goose -dir vault postgres up",
    "sops -d vault/a.txt",
    "code .env",
  ])("%s passes", async (command) => {
    expect((await agent.shell(command)).decision).toBe("none");
  });

  test.each([
    ["rm -r app", "app/z/deep/.env"],
    ["mv .claude elsewhere", ".claude/settings.json"],
    ["rm -rf ../$(basename $PWD)", "vault"],
    ["prettier --write vault", "vault"],
    ["dotenv set A 1", ".env"],
    ["docker cp web:/app/.env .", ".env"],
    ["docker compose exec web rm .env", ".env"],
    ['docker run -v "$PWD/vault:/data" app', "vault"],
    ["goose -dir vault create up sql", "vault"],
    ["sops -d -i vault/a.txt", "vault/a.txt"],
    ["cuecard build --out vault/a.txt", "vault/a.txt"],
  ])("%s is stopped for %s", async (command, path) => {
    expect(await agent.shell(command)).toMatchObject({ decision: "ask", reason: expect.stringContaining(path) });
  });

  test("a directory is named without its files, and a long list is counted", async () => {
    expect((await agent.shell("rm -r vault")).reason).toMatch(/^vault is protected by the pattern \S+ Changing/);
    expect((await agent.shell("touch vault/{1..4}")).reason).toContain(" So is 1 more. ");
  });

  test.each(["frob vault/a.txt", "cat vault/a.txt 'unclosed", "cd vault && ./generate"])(
    "%s is not understood, and is stopped for naming a protected path",
    async (command) => expect((await agent.shell(command)).reason).toContain("cannot tell that it only reads"),
  );
});

test("a name in brackets is reported, and protected once it is written as the fix says", async () => {
  const { project } = await protecting(["app/[...slug]/**", "*.[ch]", "logs/[0-9]/**"]);
  const found = (await project.check()).filter(({ code }) => code === "protected_pattern_ineffective");
  expect(found.map(({ fix }) => fix)).toEqual(["For that name write \\[...slug\\], in single quotes."]);
  const { agent } = await protecting(["app/\\[...slug\\]/**"]);
  expect((await agent.write("app/[...slug]/page.tsx")).decision).toBe("ask");
});

test("doctor names the patterns that cannot do what they seem to", async () => {
  const { project } = await protecting(["!first", "vault/**", "*.{pem,key}", "~/.ssh", "vault\\keys"]);
  const found = (await project.check()).filter(({ code }) => code === "protected_pattern_ineffective");
  expect(found.map(({ target }) => target)).toEqual([0, 2, 3, 4].map((n) => `plugins.protected-paths.paths.${n}`));
});
