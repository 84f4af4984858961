import { spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

type Files = Record<string, string | Uint8Array | object | null>;

/** A git repository with a home of its own, removed after the test. An object among `files` is written as JSON. */
export function sandbox(files: Files = {}, { folder = "project", git = true } = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "cuecard-cli-")));
  // The map's updater may still be writing there.
  onTestFinished(() => vi.waitFor(() => rmSync(base, { recursive: true, force: true }), { timeout: 90_000 }));
  const root = join(base, folder);
  const home = join(base, "home");
  for (const directory of [root, home]) mkdirSync(directory, { recursive: true });
  const env: Record<string, string> = {
    HOME: home,
    TMPDIR: home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    GIT_CONFIG_NOSYSTEM: "1",
    ...Object.fromEntries(
      ["AUTHOR", "COMMITTER"].flatMap((who) => [
        [`GIT_${who}_NAME`, "Test"],
        [`GIT_${who}_EMAIL`, "test@example.invalid"],
      ]),
    ),
  };

  const box = {
    base,
    root,
    home,
    env,
    write(changes: Files) {
      for (const [name, content] of Object.entries(changes)) {
        const path = join(root, name);
        mkdirSync(dirname(path), { recursive: true });
        if (content === null) rmSync(path, { recursive: true, force: true });
        else
          writeFileSync(
            path,
            typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
          );
      }
    },
    read: (name: string) => readFileSync(join(root, name), "utf8"),
    has: (name: string) => existsSync(join(root, name)),
    /** Every file and its bytes, git's own apart. */
    snapshot: () =>
      Object.fromEntries(
        readdirSync(root, { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map((entry) => join(entry.parentPath, entry.name).slice(root.length + 1))
          .filter((name) => !/^\.git\/(?!cuecard|info)/.test(name))
          .map((name) => [name, readFileSync(join(root, name), "latin1")]),
      ),
    git(...args: string[]) {
      const { status, stdout, stderr } = spawnSync("git", args, { cwd: root, env, encoding: "utf8" });
      if (status !== 0) throw new Error(stderr);
      return stdout.trim();
    },
    commit() {
      box.git("add", "--all");
      box.git("commit", "--quiet", "--allow-empty", "--message=Save");
    },
    cli(args: string[], options: { cwd?: string; input?: string | Buffer; env?: object; dist?: string } = {}) {
      const { cwd = root, input = "", dist = DIST } = options;
      const argv = [join(dist, "cuecard.cjs"), ...args];
      return spawnSync(process.execPath, argv, { cwd, input, env: { ...env, ...options.env }, encoding: "utf8" });
    },
    json: (...args: string[]) => JSON.parse(box.cli([...args, "--json"]).stdout),
    /** Starts a program without waiting. With no `input`, stdin is left open. */
    start(argv: string[], options: { input?: string | Buffer; cwd?: string; env?: object } = {}) {
      const [program = "", ...args] = argv;
      const child = spawn(program, args, { cwd: options.cwd ?? root, env: { ...env, ...options.env }, detached: true });
      const streams = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"] as const) {
        child[name].setEncoding("utf8").on("data", (text) => {
          streams[name] += text;
        });
      }
      child.stdin.on("error", () => undefined);
      if (options.input !== undefined) child.stdin.end(options.input);
      const ended = new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
        child.on("close", (status) => resolve({ status, ...streams }));
      });
      return { child, ended, streams };
    },
  };
  box.write(files);
  if (git) box.git("init", "--quiet", "--initial-branch=main");
  return box;
}

export type Sandbox = ReturnType<typeof sandbox>;

export const count = (text: string, part: string) => text.split(part).length - 1;
