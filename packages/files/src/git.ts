import type { SpawnSyncReturns } from "node:child_process";
import type { Environment } from "@cuecard/core";
import { findProgram } from "./environment.ts";

export interface GitOptions {
  cwd: string;
  env: Environment;
  /** Sent to git's standard input. */
  input?: string;
  /** After this long git is ended, and the run has failed. By default there is no limit. */
  timeoutMs?: number;
}

export interface GitResult {
  /** False where git is missing, refused, or ran out of time. */
  ok: boolean;
  stdout: string;
  /** What git complained of, or why it could not run. */
  stderr: string;
}

const OUTPUT_LIMIT_BYTES = 2 ** 29;

/** A repository's own settings must not start a file monitor, or change the form of what git prints. */
const SETTINGS = ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "log.showSignature=false"];

// Loaded on first use, since most events start no program.
const childProcess = (): typeof import("node:child_process") => process.getBuiltinModule("node:child_process");

const NO_GIT: GitResult = { ok: false, stdout: "", stderr: "git is not on PATH" };

/** Given a bare name, Windows would first look for a git.exe in the repository. */
const findGit = ({ env }: GitOptions): string | undefined =>
  process.platform === "win32" ? findProgram("git.exe", env) : "git";

function spawnOptions({ cwd, env, timeoutMs }: GitOptions) {
  // Inside a git hook, these would send every command to the hook's repository.
  const { GIT_DIR: _directory, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...inherited } = env;
  return {
    cwd,
    env: { ...inherited, GIT_OPTIONAL_LOCKS: "0" },
    encoding: "utf8" as const,
    maxBuffer: OUTPUT_LIMIT_BYTES,
    timeout: timeoutMs ?? 0,
    windowsHide: true,
  };
}

/** Runs git and waits for it. It never throws. */
export function runGitSync(args: string[], options: GitOptions): GitResult {
  const git = findGit(options);
  if (!git) return { ...NO_GIT };
  const input = options.input ?? "";
  const result: SpawnSyncReturns<string | null> = childProcess().spawnSync(git, [...SETTINGS, ...args], {
    ...spawnOptions(options),
    input,
  });
  return {
    ok: result.status === 0,
    stdout: result.stdout ?? "",
    stderr: result.stderr || (result.error?.message ?? ""),
  };
}

/** Runs git while other work goes on. It never rejects. */
export function runGit(args: string[], options: GitOptions): Promise<GitResult> {
  const git = findGit(options);
  if (!git) return Promise.resolve({ ...NO_GIT });
  return new Promise((resolve) => {
    const child = childProcess().execFile(git, [...SETTINGS, ...args], spawnOptions(options), (error, stdout, stderr) =>
      resolve({ ok: !error, stdout, stderr: stderr || (error?.message ?? "") }),
    );
    // git may end before it has read its input.
    child.stdin?.on("error", () => undefined).end(options.input ?? "");
  });
}
