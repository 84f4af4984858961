import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "@cuecard/testkit";
import { describe, expect, test } from "vitest";
import plugin from "../src/index.ts";

async function protecting(paths, files) {
  const config = { plugins: { "protected-paths": { paths } } };
  const project = await createProject({ files, plugins: [plugin], config });
  const agent = project.converse();
  return { project, agent, decide: async (command) => (await agent.shell(command)).decision };
}

/** Fills a directory with links to one file, which are far quicker to make than files. */
function fill(root, directory, count) {
  mkdirSync(join(root, directory), { recursive: true });
  const original = join(root, directory, "0.js");
  writeFileSync(original, "filler\n");
  for (let number = 1; number < count; number++) linkSync(original, join(root, directory, `${number}.js`));
}

describe("a protected file that lies past the limit of a search", async () => {
  const files = { "pk/z/deep/.env": "oldName\n", "pk/z/deep/site.pem": "oldName\n", "plain/a.js": "oldName\n" };
  const { project, decide } = await protecting([".env", "*.pem"], files);
  fill(project.root, "pk/a", 5100);
  project.git("add", "--all");

  test.each([
    "rm -rf pk",
    "find . -name .env -delete",
    "find pk -type f -exec rm {} +",
    "find . \\( -name '*.log' -o -name '*.pem' \\) -exec rm {} \\;",
    "find . -type f | grep -v '\\.js$' | xargs rm",
    'for f in $(find pk -name "*.pem"); do : > "$f"; done',
    'find pk -type f | while read -r f; do : > "$f"; done',
    "shopt -s globstar; rm **/*.pem",
    "fd -e pem -x rm",
    "grep -rl oldName . | xargs sed -i s/old/new/",
    "git grep -l oldName | xargs sed -i s/old/new/",
    "git ls-files | xargs sed -i s/old/new/",
    "git rm '*.pem'",
    "rsync -a --delete --exclude '*.js' plain/ pk/",
    "python3 -c \"import pathlib\nfor p in pathlib.Path('.').rglob('*.pem'): p.unlink()\"",
  ])("still stops `%s`", async (command) => {
    expect(await decide(command)).toBe("ask");
  });

  test.each([
    "rm -rf pk/a",
    "find . -name '*.log' -delete",
    "find pk/a -type f -delete",
    "find . -type f | xargs wc -l",
    "find pk -type f -name '*.js' -exec cp -t plain {} +",
    "grep -rl oldName --include '*.js' . | xargs sed -i s/old/new/",
    "git ls-files plain | xargs sed -i s/old/new/",
    "git ls-files | xargs wc -l",
  ])("does not stop `%s`, which cannot reach it", async (command) => {
    expect(await decide(command)).toBe("none");
  });
});

test("removing a directory that is too large to search asks, unless no pattern can match in it", async () => {
  const { project, agent } = await protecting([".env"], { "vault/a.txt": "" });
  fill(project.root, "pk", 50_100);
  expect(await agent.shell("rm -rf pk")).toMatchObject({
    decision: "ask",
    reason: expect.stringContaining("pk holds too many files to check"),
  });
  project.configure({ plugins: { "protected-paths": { paths: ["vault/**"] } } });
  expect((await project.converse().shell("rm -rf pk")).decision).toBe("none");
});

test("a protected file that is too large to search, or to list as an archive, asks", async () => {
  const files = { "vault/big.txt": `${"x".repeat(3_000_000)}oldName`, "big.tar": "x".repeat(9_000_000) };
  const { decide } = await protecting(["vault/**"], files);
  expect(await decide("grep -rl oldName vault | xargs sed -i s/old/new/")).toBe("ask");
  expect(await decide("tar -xf big.tar")).toBe("ask");
  expect(await decide("tar -xf big.tar -C out")).toBe("none");
});

describe("the files that git tracks", () => {
  const FILES = { "vault/a.txt": "oldName\n", "src/a.txt": "oldName\n" };

  test.each([
    ["an index of version 4", "git update-index --index-version 4"],
    ["a split index", "git update-index --split-index"],
    ["SHA-256", "rm -rf .git && git init -q --object-format=sha256 && git add ."],
  ])("are known with %s", async (_, setup) => {
    const { project, decide } = await protecting(["vault/**"], FILES);
    const env = { PATH: process.env.PATH, HOME: project.root, GIT_CONFIG_NOSYSTEM: "1" };
    execFileSync("sh", ["-ec", setup], { cwd: project.root, env });
    expect(await decide("git ls-files | grep txt | xargs sed -i s/a/b/")).toBe("ask");
    expect(await decide("git grep -l oldName | xargs sed -i s/a/b/")).toBe("ask");
    expect(await decide("git ls-files src | xargs sed -i s/a/b/")).toBe("none");
  });

  test("may be any where git cannot list them", async () => {
    const { project, decide } = await protecting(["vault/**"], FILES);
    writeFileSync(join(project.root, ".git/index"), "damaged");
    expect(await decide("git ls-files | xargs sed -i s/a/b/")).toBe("ask");
  });
});
