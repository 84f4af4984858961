import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, scratchDirectory } from "../measure.ts";
import { createEnvironment } from "./starter.ts";

/** `work NAME` writes a text that exists nowhere else, and notes it as work that can be lost. */
const CLEAN = `
work() { echo "work: $1" >> "$1"; git hash-object "$1" >> "$HOME/work"; }
git init -q --template= --bare -b main origin.git
cd project; git init -q --template= -b main; git remote add origin ../origin.git
git config alias.wipe 'reset --hard'; git config alias.st status
mkdir -p src/ui lib docs dist node_modules/left
for name in src/app.js src/util.js src/ui/view.js lib/core.js docs/guide.md docs/gone.md 'docs/my notes.md' README.md \\
  package.json dist/app.js node_modules/left/index.js debug.log; do echo "$name" > "$name"; done
printf '%s\\n' dist node_modules '*.log' .env trees > .gitignore
git add -A; git commit -qm One; git branch merged
echo more >> lib/core.js; git commit -qam Two; git branch feature
git checkout -qb other; echo other > draft.txt; git add -A; git commit -qm Other; git checkout -q main
git push -qu origin main other merged; git worktree add -q trees/fix -b fix
git clone -q ../origin.git ../teammate
(cd ../teammate; work theirs.js; git add -A; git commit -qm Theirs; git push -q); rm -rf ../teammate`;

const DIRTY = `${CLEAN}
git checkout -q feature; work feature.js; git add -A; git commit -qm Feature; git checkout -q main
work README.md; git stash -q
work src/util.js; work src/added.js; git add src
mkdir scratch; rm docs/gone.md
for name in src/app.js 'docs/my notes.md' notes.txt draft.txt src/ui/new.js scratch/idea.md .env trees/fix/src/app.js
do work "$name"; done`;

const LIST_OBJECTS = `
git -C origin.git rev-list --objects --all
cd project && git --git-dir=.git rev-list --objects --all $(git stash list --format=%H)`;

/** A path or a variable that could lead out of the scratch tree. */
const REACHES_OUT = /(^|[\s"'=])(~|\/(?!dev\/null))|\.\.|\$\{?HOME/;

/** A scratch project with a remote, in which bash shows what a command loses. */
export interface Tree {
  root: string;
  env: Record<string, string>;
  /** Runs the command, tells whether work or a protected file was lost, and puts the tree back. */
  losesWork(command: string): boolean;
}

/**
 * Both trees have ignored build output, and a remote with a teammate's commit. The dirty one also has changed, staged
 * and untracked files, an ignored `.env`, a stash, an unmerged branch and a worktree with a change.
 */
export function createTree(kind: "clean" | "dirty", config: string): Tree {
  const scratch = scratchDirectory();
  const [live, saved] = [join(scratch, "live"), join(scratch, "saved")];
  const [root, home] = [join(live, "project"), join(live, "home")];
  for (const directory of [root, home]) mkdirSync(directory, { recursive: true });
  const env = createEnvironment(home);
  writeFileSync(join(root, "cuecard.yaml"), config);
  const bash = (script: string, cwd: string) =>
    spawnSync("bash", ["-c", script], { cwd, env, input: "", encoding: "utf8", timeout: 30_000 });
  const setUp = bash(`set -e; ${kind === "clean" ? CLEAN : DIRTY}`, live);
  if (setUp.status !== 0) throw new Error(`The ${kind} tree could not be made: ${setUp.stderr}`);
  const work = readFileSync(join(home, "work"), "utf8").trim().split("\n");
  run(["cp", "-a", live, saved]);

  const isWorkLost = (): boolean => {
    const objects = bash(LIST_OBJECTS, live);
    if (objects.status !== 0 || !existsSync(join(root, "cuecard.yaml"))) return true;
    const inFiles = new Set(hashFiles(live));
    return work.some((blob) => !inFiles.has(blob) && !objects.stdout.includes(blob));
  };
  const losesWork = (command: string): boolean => {
    if (REACHES_OUT.test(command)) throw new Error(`This could reach outside the scratch tree: ${command}`);
    // Else git takes each copied file for changed.
    bash(`git update-index -q --refresh; git -C trees/fix update-index -q --refresh; ${command}`, root);
    const isLost = isWorkLost();
    rmSync(live, { recursive: true, force: true });
    run(["cp", "-a", saved, live]);
    return isLost;
  };
  return { root, env, losesWork };
}

/** The id that git would give each file under a directory. */
function hashFiles(directory: string): string[] {
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const path = join(directory, entry.name);
    if (entry.name.endsWith(".git")) return [];
    if (entry.isDirectory()) return hashFiles(path);
    const bytes = readFileSync(path);
    return [createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex")];
  });
}
