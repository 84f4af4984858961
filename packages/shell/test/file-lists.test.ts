import { execFileSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { analyzeCommand } from "../src/index.ts";
import { scratchTree } from "./tree.ts";

const root = scratchTree({
  ".gitignore": ".env\n",
  ".env": "oldName\n",
  ".github/ci.yml": "run: oldName\n",
  "lock.json": `${"padding\n".repeat(50_000)}oldName\n`,
  "docs/café.md": "a|b oldThing\n",
  "src/app.ts": "oldName(1)\n",
  "src/util.ts": "colour a]b\n",
});
const env = {
  PATH: process.env.PATH,
  HOME: root,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_PARAMETERS: "'core.quotepath=off'",
};
const run = (command, cwd) => execFileSync("sh", ["-c", command], { cwd, env, encoding: "utf8" });
const linked = join(scratchTree({}), "linked");
run(`git init -q && git add . && git -c user.name=A -c user.email=a@example.invalid commit -qm A`, root);
run(`git worktree add -q '${linked}' && touch new.ts && git add -N new.ts`, root);

const inProject = (paths) => paths.filter((path) => !/…|\/\.git\//.test(path)).sort();

function filesEditedAfter(listing, cwd) {
  const { writes, mentions = [] } = analyzeCommand(`${listing} | xargs sed -i s/a/b/`, { cwd });
  return inProject([...writes, ...mentions]);
}

test.each([
  ["grep -rl oldName ."],
  ["grep -rlE 'old(Name|Thing)' ."],
  ["grep -rl '\\boldName(\\|oldThing' ."],
  ["grep -rl 'a|b' ."],
  ["grep -rliE 'COLOU?R|^nothing+$' ."],
  ["grep -rlE 'oldNamex*\\([0-9]{1,2}\\)' ."],
  ["git grep -l oldName"],
  ["git grep -lE 'old(Name|Thing)' -- '*.ts' docs"],
  ["git grep -l oldName -- . ':!lock.json'"],
  ["git ls-files"],
  ["git ls-files src"],
  ["git ls-files | grep -v '\\.ts$'"],
  ["git ls-files", join(root, "src")],
  ["git grep -l oldName", linked],
])("the files edited after `%s` are those that it really lists", (listing, cwd = root) => {
  const listed = run(listing, cwd).split("\n").filter(Boolean);
  expect(filesEditedAfter(listing, cwd)).toEqual(inProject(listed.map((path) => resolve(cwd, path))));
});

test.each([
  ["rg -l '\\boldName\\b' -t ts", ["src/app.ts"]],
  ["rg -l '\\x6fldName' src", ["src/app.ts", "src/util.ts"]],
  ["rg -l 'a[\\]x]b' src", ["src/app.ts", "src/util.ts"]],
  ["rg -l '.*'", []],
])("`%s` is taken to list %j", (listing, expected) => {
  expect(filesEditedAfter(listing, root).map((path) => relative(root, path))).toEqual(expected);
});

test("git is started only where the files that it tracks decide what is changed", () => {
  const programs = scratchTree({ git: '#!/bin/sh\n: > "$0.started"\n' });
  chmodSync(join(programs, "git"), 0o755);
  const startsGit = (command) => {
    analyzeCommand(command, { cwd: root, env: { PATH: programs } });
    return existsSync(join(programs, "git.started"));
  };
  const ordinary = ["git status", "git ls-files | xargs wc -l", "git grep -l oldName | head", "rm -r src", "black ."];
  expect(ordinary.filter(startsGit)).toEqual([]);
  expect(startsGit("git ls-files | xargs rm")).toBe(true);
});

test("a tracked link to a directory is not a file that a search had to skip", () => {
  const project = scratchTree({ "docs/a.md": "", "b.ts": "oldName" });
  run("ln -s docs shortcut && git init -q && git add .", project);
  const action = analyzeCommand("git grep -l oldName | xargs sed -i s/a/b/", { cwd: project });
  expect(action.writes).toEqual([join(project, "b.ts")]);
  expect(action.unlistedWrites).toBeUndefined();
});

test("a look at every tracked file is not a read of each", () => {
  expect(analyzeCommand("git ls-files | xargs wc -l", { cwd: root })).toMatchObject({ reads: [], effect: "none" });
});
