import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { makeShellEvent, readWindowsEntry } from "../support/windows-entries.ts";

/** Where `npm run test:windows` has installed the package. */
export const PREFIX = process.env.CUECARD_TEST_PREFIX;
export const DIST = join(PREFIX, "node_modules/cuecard/dist");
export const SYSTEM = join(process.env.SystemRoot, "System32");
export const CMD = join(SYSTEM, "cmd.exe");
export const NODE_PATH = `${dirname(process.execPath)};${SYSTEM}`;

export const GUARDED = { plugins: { "protected-paths": { paths: [".env", "db/migrations/**"] } } };

export async function waitUntil(isDone) {
  const deadline = Date.now() + 120_000;
  while (!isDone()) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${isDone}`);
    await sleep(20);
  }
}

function tryRemoving(directory: string): boolean {
  try {
    rmSync(directory, { recursive: true, force: true });
    return true;
  } catch {
    return false;
  }
}

/** A repository with a home of its own, and neither sh nor git on PATH. It is removed after the test. */
export function makeProject(context, config: object = GUARDED, files: object = {}) {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), "cuecard-")));
  // The map's updater may still be writing there.
  context.after(() => waitUntil(() => tryRemoving(base)));
  const root = join(base, "my app é");
  const home = join(base, "Zoë Doe");
  mkdirSync(home);
  // Windows spells this variable `Path`.
  const system = { Path: NODE_PATH, PATHEXT: ".COM;.EXE;.BAT;.CMD", ComSpec: CMD };
  const env = { ...system, USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TEMP: home };

  const project = {
    base,
    root,
    home,
    write(changes: object) {
      for (const [name, content] of Object.entries(changes)) {
        mkdirSync(dirname(join(root, name)), { recursive: true });
        writeFileSync(join(root, name), typeof content === "string" ? content : JSON.stringify(content));
      }
    },
    read: (name: string) => readFileSync(join(root, name), "utf8"),
    /** With `isOpen`, stdin is never closed. */
    run([program, ...args]: string[], { input = "", isOpen = false, ...options } = {}) {
      const child = spawn(program, args, { cwd: root, ...options, env: { ...env, ...options.env } });
      const streams = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"]) {
        child[name].setEncoding("utf8").on("data", (text) => {
          streams[name] += text;
        });
      }
      child.stdin.on("error", () => undefined)[isOpen ? "write" : "end"](input);
      return new Promise((resolve) => child.on("close", (status) => resolve({ status, ...streams })));
    },
    /** Passes the line as a host written for Node does, with a backslash before each double quote. */
    runInCmd: (line: string, options = {}) => project.run([CMD, "/d", "/s", "/c", line], options),
    async cli(words: string[], options = {}) {
      const { stdout, stderr } = await project.run(
        [process.execPath, join(DIST, "cuecard.cjs"), ...words, "--json"],
        options,
      );
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
    init: (...hosts: string[]) => project.cli(["init", "--no-map", ...hosts.flatMap((host) => ["--host", host])]),
    /** What the host's entry answers, through cmd, to an event. */
    async send(host: string, command: string, changes = {}, options = {}) {
      const input = makeShellEvent(host, root, command, changes);
      const { status, stdout, stderr } = await project.runInCmd(readWindowsEntry(host, root), { input, ...options });
      if (status !== 0 || stderr) throw new Error(`The entry exited with ${status}: ${stderr}`);
      return stdout;
    },
  };
  project.write({ ".git/HEAD": "ref: refs/heads/main\n", "cuecard.yaml": config, ...files });
  return project;
}
