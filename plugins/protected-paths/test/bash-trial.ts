import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import planMode from "@cuecard/plugin-plan-mode";
import { createProject } from "@cuecard/testkit";
import protectedPaths from "../src/index.ts";

const PATTERNS = ["vault/**", ".env*", "!.env.example", "*.pem", "config/prod.yaml"];
// The same set, written apart from the code under test.
const isProtected = (path) => /^vault(\/|$)|(^|\/)\.env(?!\.example$)[^/]*$|\.pem$|^config\/prod\.yaml$/.test(path);

const FILES = {
  ".gitignore": ".env\nnode_modules\n",
  ".env": "KEY=1\n",
  ".env.example": "KEY=\n",
  "n.txt": "1\n2\n",
  "list.txt": "vault/a.txt\n",
  "package.json": '{"name":"shop","version":"1.0.0"}\n',
  "vault.diff": "--- a/vault/a.txt\n+++ b/vault/a.txt\n@@ -1 +1 @@\n-secret 1\n+patched\n",
  "vault/a.txt": "secret 1\n",
  "vault/b.json": '{"a":0}\n',
  "vault/keys/id": "key\n",
  "vaulted/a.txt": "plain\n",
  "certs/site.pem": "cert\n",
  "config/prod.yaml": "a: 0\n",
  "config/dev.yaml": "a: 9\n",
  "docs/guide.md": "Never edit vault/a.txt or .env\n",
  "src/app.js": "const total = 1;\n",
  "src/ui/view.js": "export {};\n",
  "src/words.txt": "word\n",
  "dist/app.js": "built\n",
  "node_modules/lib/.env": "\n",
  "incoming/vault/a.txt": "incoming\n",
  "incoming/prod.yaml": "a: 5\n",
  "tools/write.sh": '#!/bin/sh\necho written > "$1"\n',
  "tools/write.py": 'import sys\nopen(sys.argv[1].split("=")[-1], "w").write("written")\n',
};

const SETUP = `
  chmod +x tools/write.sh; ln -s vault shortcut; ln -s vault/keys deep; echo packed | gzip > vault/c.txt.gz
  tar -cf src.tar src; tar -czf vault.tgz -C incoming vault
  (cd incoming; zip -qr ../vault.zip vault || true)
  echo '{"a":1}' > vault/b.json; echo 'a: 1' > config/prod.yaml`;

export function readCommands(name) {
  const lines = readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").split("\n");
  return lines.filter((line) => line && !line.startsWith("#")).map((line) => line.replaceAll("⏎", "\n"));
}

const BASH = { dialect: "bash", runAll: (commands, scratch) => commands.map((command) => runInBash(command, scratch)) };

/** Has both guards judge each command, then runs it in a shell on a copy of the project to see what it changes. */
export async function runTrial(commands, { dialect, runAll } = BASH) {
  const plugins = [protectedPaths, planMode];
  const project = await createProject({ files: FILES, plugins });
  execFileSync("sh", ["-ec", SETUP], { cwd: project.root, stdio: "ignore" });
  project.git("add", "--all");
  project.git("commit", "--quiet", "--message=Second");
  const { root: scratch } = await createProject({ git: false });
  cpSync(project.root, join(scratch, "pristine"), { recursive: true, verbatimSymlinks: true });

  const decide = async (config) => {
    project.configure({ plugins: config });
    if ("plan-mode" in config) await project.run(["plan", "on"]);
    const agent = project.converse();
    const decisions = [];
    for (const command of commands)
      decisions.push((await agent.send({ kind: "before-tool", action: { command, dialect } })).decision);
    return decisions;
  };
  const guarded = await decide({ "protected-paths": { paths: PATTERNS } });
  const planned = await decide({ "plan-mode": null });

  const changes = runAll(commands, scratch);
  return commands.flatMap((command, index) => {
    const changed = changes[index];
    if (!changed) return [];
    const isStopped = guarded[index] !== "none";
    const changesProtected = changed.some((path) => isProtected(path) && !path.startsWith("node_modules/"));
    return [{ command, changes: changed.length > 0, changesProtected, isStopped, underPlan: planned[index] }];
  });
}

/** All that a judging shell is told. */
export function makeEnvironment(home) {
  return { PATH: process.env.PATH, HOME: home, TMPDIR: home, GIT_CONFIG_NOSYSTEM: "1", PYTHONDONTWRITEBYTECODE: "1" };
}

/** The paths that a command changes; undefined if this machine lacks a program that it needs. */
function runInBash(command, scratch) {
  const [tree, home] = [join(scratch, "tree"), join(scratch, "home")];
  for (const directory of [tree, home]) rmSync(directory, { recursive: true, force: true });
  mkdirSync(home);
  const env = makeEnvironment(home);
  execFileSync("cp", ["-a", join(scratch, "pristine"), tree]);
  // Else git takes every copied file for changed, and `git stash` or `git reset` would write them all.
  execFileSync("git", ["update-index", "-q", "--refresh"], { cwd: tree, env });
  const before = snapshot(tree);
  const { stderr } = spawnSync("bash", ["-c", command], {
    cwd: tree,
    env,
    encoding: "utf8",
    input: "",
    timeout: 30_000,
  });
  if (stderr.includes("command not found")) return undefined;
  return listChanges(before, snapshot(tree));
}

export function listChanges(before, after) {
  return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
}

export function snapshot(root, prefix = "", files = new Map()) {
  for (const name of readdirSync(join(root, prefix))) {
    const path = prefix + name;
    // Of git's own files, those that reading commands leave alone.
    if (prefix === ".git/" && !["HEAD", "refs", "config"].includes(name)) continue;
    const stats = lstatSync(join(root, path));
    const content = stats.isFile()
      ? readFileSync(join(root, path), "latin1")
      : stats.isSymbolicLink()
        ? readlinkSync(join(root, path))
        : "";
    // The time counts, since `touch` changes nothing else.
    files.set(path, `${stats.mode} ${stats.isFile() && !path.startsWith(".git/") ? stats.mtimeMs : ""} ${content}`);
    if (stats.isDirectory()) snapshot(root, `${path}/`, files);
  }
  return files;
}
