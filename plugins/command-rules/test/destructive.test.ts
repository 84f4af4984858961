import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { createProject } from "@cuecard/testkit";
import { describe, expect, test } from "vitest";
// Loaded ahead, since compiling it on a busy machine would use up the two seconds of the first hook.
import "../src/destructive/judge-losses.ts";
import plugin from "../src/index.ts";

// These commands are judged, and never run.

const config = { plugins: { "command-rules": { presets: ["destructive"] } } };
const COMMITTED = { ".gitignore": "dist\ntrees\n", "src/app.js": "1", "src/util.js": "1", "lib/core.js": "1" };

async function setUp(changes = {}, options = {}) {
  const { root: home } = await createProject({
    git: false,
    files: { "Documents/a": "1", ".ssh/id": "1", ".cache/a": "1" },
  });
  const env = { HOME: home, ...options.env };
  const project = await createProject({ files: COMMITTED, plugins: [plugin], config, ...options, env });
  project.write({ "dist/app.js": "built", ...changes });
  const agent = project.converse();
  return { project, agent, decide: async (command) => (await agent.shell(command)).decision };
}

describe("uncommitted work", async () => {
  const clean = await setUp();
  const dirty = await setUp({ "src/app.js": "2", "src/util.js": "2", "notes/ü n.md": "2", "__pycache__/a.pyc": "" });
  dirty.project.git("add", "src/util.js");
  dirty.project.git("config", "alias.wipe", "reset --hard");
  symlinkSync("../src", join(dirty.project.root, "dist/link"));

  test.each([
    ["git reset --hard", "src/app.js, src/util.js"],
    ["git -C lib reset --har HEAD~1", "src/app.js, src/util.js"],
    ["git wipe", "src/app.js, src/util.js"],
    ["git checkout -- .", "src/app.js"],
    ["cd src && git checkout app.js", "src/app.js"],
    ["git checkout HEAD src/util.js", "src/util.js"],
    ["git checkout -- $FILE", "src/app.js"],
    ["git restore '*.js'", "src/app.js"],
    ["git restore --staged src/util.js && git restore src/util.js", "src/util.js"],
    ["git switch -f main", "src/app.js, src/util.js"],
    ["git clean -fd", "notes/ü n.md"],
    ["git stash && git clean -fd", "notes/ü n.md"],
    ["git commit -am x; git checkout -- .", "src/app.js"],
    ["git add notes && git stash push src && git reset --hard", "notes/ü n.md"],
    ["git show HEAD:src/app.js > src/app.js", "src/app.js"],
    ["rm -rf notes", "notes/ü n.md"],
    ["rm -rf dist/link/", "src/app.js, src/util.js"],
    ['rm -rf "$ROOT/notes"', "notes/ü n.md"],
    ["find . -name '*.md' -delete", "notes/ü n.md"],
    [`perl -e 'unlink "lib/core.js", "src/app.js"'`, "src/app.js"],
    [`python3 -c "import shutil; shutil.rmtree('notes')"`, "notes/ü n.md"],
  ])("is named at `%s`, which passes on a clean tree", async (command, names) => {
    expect(await dirty.agent.shell(command)).toMatchObject({
      decision: "ask",
      reason: expect.stringContaining(`would lose uncommitted work in ${names}. Commit or stash it first`),
    });
    expect(await clean.decide(command)).toBe("none");
  });

  test.each([
    "git checkout -- lib src/util.js",
    "git restore --staged .",
    "git switch -fc topic",
    "git clean -fdX",
    "git clean -nfd",
    "git clean -fd -e notes",
    "git stash -u && git reset --hard && git clean -fd",
    "git add -A && git commit -m x && git reset --hard",
    "rm -rf lib dist __pycache__ missing",
    "rm -rf dist/link",
    'rm -f "dist/$NAME" out-$(date +%s).log',
    "mv notes/* lib && rm -rf notes",
    "echo 'git reset --hard'",
  ])("is not at stake at `%s`", async (command) => expect(await dirty.decide(command)).toBe("none"));

  test.each([
    ["Remove-Item -Recurse -Force notes", "ask"],
    ["Get-ChildItem -Recurse -Filter *.md | Remove-Item", "ask"],
    ["Set-Location src; git checkout -- app.js", "ask"],
    ["Remove-Item -Recurse lib, dist", "none"],
    ["Move-Item notes ideas", "none"],
  ])("in PowerShell, `%s` gives %s", async (command, decision) => {
    const turn = await dirty.agent.send({ kind: "before-tool", action: { command, dialect: "powershell" } });
    expect(turn.decision).toBe(decision);
  });

  test("is not touched by the look at what a clean would take", async () => {
    expect(await dirty.decide("git clean --no-dry-run -fd")).toBe("ask");
    expect(existsSync(join(dirty.project.root, "notes"))).toBe(true);
  });

  test("is named in part where there is much", async () => {
    const { agent } = await setUp(Object.fromEntries([1, 2, 3, 4, 5, 6, 7].map((n) => [`${n}.txt`, "1"])));
    expect((await agent.shell("for f in *.txt; do rm $f; done")).reason).toBe(
      "`rm` would lose uncommitted work in 1.txt, 2.txt, 3.txt, 4.txt, 5.txt and 2 more. Commit or stash it first, or get the user's agreement.",
    );
  });
});

test("a search that is too large to follow asks only for work with the name that it seeks", async () => {
  const filler = Object.fromEntries(Array.from({ length: 5100 }, (_, n) => [`dist/${n}`, ""]));
  const { decide } = await setUp({ ...filler, "z/deep/down/notes.md": "1" });
  expect([await decide("find . -name '*.md' -delete"), await decide("find . -name '*.o' -delete")]).toEqual([
    "ask",
    "none",
  ]);
});

test("an agent may remove a file of its own by name, and not by a sweep or after a move", async () => {
  const { project, agent, decide } = await setUp({ "notes.md": "the user's" });
  await agent.write("probe.js", "1");
  await agent.shell("mv notes.md moved.md", () => project.write({ "notes.md": null, "moved.md": "the user's" }));
  expect(await decide("rm -f probe.js")).toBe("none");
  expect([await decide("rm *.js"), await decide("git clean -f"), await decide("rm moved.md")]).toEqual(
    Array(3).fill("ask"),
  );
  expect((await project.converse().shell("rm probe.js")).decision).toBe("ask");
});

test("work in an ignored worktree is at stake there, and when the worktree is removed", async () => {
  const { project, decide } = await setUp();
  project.git("worktree", "add", "--quiet", "trees/fix");
  const commands = ["git -C trees/fix reset --hard", "git worktree remove --force fix", "rm -rf trees"];
  for (const command of commands) expect(await decide(command)).toBe("none");
  project.write({ "trees/fix/src/app.js": "2" });
  for (const command of commands) expect(await decide(command)).toBe("ask");
  expect(await decide("git reset --hard")).toBe("none");
});

describe("on a clean tree", async () => {
  const { project, agent, decide } = await setUp();
  project.git("branch", "merged");
  project.git("switch", "--quiet", "--create", "topic");
  project.git("commit", "--quiet", "--allow-empty", "--message=Topic");
  project.git("switch", "--quiet", "main");
  project.git("update-ref", "refs/remotes/origin/merged", "merged");

  test.each([
    ["git push --force", "Use --force-with-lease instead"],
    ["git push origin +main", "overwrite the remote's history"],
    ["git push origin --delete topic", "delete the branch origin/topic"],
    ["git push origin :theirs", "not known to be merged"],
    ["git branch -D topic", "delete the branch topic, with 1 commit that no other branch has"],
    ["git branch | xargs git branch -df", "delete the branch topic"],
    ["git branch -M merged topic", "delete the branch topic"],
    ["rm -rf ~", "the home directory"],
    ['rm -rf "$HOME/"', "the home directory"],
    ["rm -rf ~/*", "the home directory"],
    ["find ~ -type f -delete", "the home directory"],
    ['rm -rf ~/"$NAME"', "may delete the home directory"],
    ["rm -rf ~/.ssh", ".ssh from the home directory"],
    ["find . -type f -delete", "git's own records"],
    ["git branch -f topic main", "overwrite the branch topic"],
    ["git checkout -B topic", "overwrite the branch topic"],
    ["git switch -C topic main", "overwrite the branch topic"],
    ["sudo rm -rf /", "the home directory"],
    [`rm -rf ${project.root}`, "the whole project"],
    ['cd .. && rm -rf "$OLDPWD"', "the whole project"],
    ["rm -rf .git", "git's own records"],
    ["find .git/objects -type f -delete", "git's own records"],
    ["git --git-dir=elsewhere reset --hard", "could not be checked"],
  ])("`%s` still asks", async (command, words) => {
    expect(await agent.shell(command)).toMatchObject({ decision: "ask", reason: expect.stringContaining(words) });
  });

  test.each([
    "git push --force-with-lease",
    "git push -fn",
    "git push origin --delete merged",
    "git branch -d topic",
    "git branch -D merged",
    "git branch -f merged topic",
    "git checkout -B topic topic",
    "git switch -C new",
    "git merge topic && git branch -D topic",
    "git tag old/topic topic && git branch -D topic",
    "git stash drop",
    "rm -f .git/index.lock",
    "rm -rf ~/.cache ~/.local/share/app",
    "rm ~/Documents/a",
    "find . -type f -not -path './.git/*' -delete",
  ])("`%s` passes", async (command) => expect(await decide(command)).toBe("none"));

  test("deleting a stash asks", async () => {
    project.write({ "src/app.js": "2" });
    expect(await decide("git stash && git stash drop")).toBe("ask");
    project.git("stash");
    expect([await decide("git stash drop"), await decide("git stash clear")]).toEqual(["ask", "ask"]);
    expect(await decide("git stash pop")).toBe("none");
  });
});

test("with no git, deleting sources asks and deleting build output does not", async () => {
  const { decide } = await setUp({}, { git: false });
  expect([await decide("rm -rf src"), await decide("rm -rf dist"), await decide("git reset --hard")]).toEqual([
    "ask",
    "none",
    "none",
  ]);
});

describe.skipIf(process.platform === "win32")("with a git that does not work", () => {
  async function withGit(script) {
    const { root } = await createProject({ git: false, files: { git: `#!/bin/sh\necho >> "$0.log"\n${script}\n` } });
    chmodSync(join(root, "git"), 0o755);
    const starts = () => (existsSync(join(root, "git.log")) ? readFileSync(join(root, "git.log")).length : 0);
    return { ...(await setUp({}, { env: { PATH: `${root}:${dirname(process.execPath)}:/bin` } })), starts };
  }

  test.each([
    ["fails", "echo 'fatal: bad index' >&2; exit 128", "git failed (fatal: bad index)"],
    ["is slow", "exec sleep 30", "git took too long"],
  ])("a destructive command asks where it %s", async (_, script, cause) => {
    const { agent } = await withGit(script);
    expect(await agent.shell("git reset --hard")).toMatchObject({
      decision: "ask",
      reason: expect.stringContaining(cause),
    });
  });

  test("an ordinary command does not start it", async () => {
    const { decide, starts } = await withGit("exit 1");
    const commands = ["npm test", "git status", "git fetch", "git checkout main", "git checkout -b topic", "git push"];
    for (const command of [
      ...commands,
      "git add -A && git commit -m x",
      "git stash",
      "git diff > dist/a",
      "mv src a",
    ]) {
      expect(await decide(command), command).toBe("none");
    }
    expect(starts()).toBe(0);
  });
});

test("a host that cannot ask is told how the user agrees", async () => {
  const { project } = await setUp({ "src/app.js": "2" });
  const agent = project.converse({ host: { ask: false } });
  expect((await agent.shell("git reset --hard")).reason).toContain(`cuecard allow ${project.root}/src/app.js`);
  expect((await agent.shell("git push -f")).reason).toContain(`cuecard allow ${project.root}/@commands/git-push`);
});
