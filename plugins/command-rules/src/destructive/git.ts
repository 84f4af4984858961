import { type Environment, oneLine } from "@cuecard/core";
import { type GitOptions, runGitSync } from "@cuecard/files";

/** For all the runs of git that one command needs. A hook has two seconds. */
const TIME_LIMIT_MS = 1500;

/** Thrown when git cannot say what is at stake. The message says why. */
export class GitFailure extends Error {}

/** Puts questions to git under one time limit. */
export class Git {
  readonly #env: Environment;
  readonly #deadline = performance.now() + TIME_LIMIT_MS;

  constructor(env: Environment) {
    this.#env = env;
  }

  /** The options of a run in `cwd`, with the time that is left. */
  optionsFor(cwd: string): GitOptions {
    this.checkTime();
    return { cwd, env: this.#env, timeoutMs: Math.ceil(this.#deadline - performance.now()) + 1 };
  }

  checkTime(): void {
    if (performance.now() >= this.#deadline) throw new GitFailure("git took too long");
  }

  /** What git prints. It throws a `GitFailure` where git fails. */
  read(cwd: string, args: string[], input = ""): string {
    const { ok, stdout, stderr } = runGitSync(args, { ...this.optionsFor(cwd), input });
    if (ok) return stdout;
    this.checkTime();
    throw new GitFailure(`git failed (${oneLine(stderr, 120) || "with no message"})`);
  }

  /** The same, for a question to which a failure means no. */
  tryRead(cwd: string, args: string[]): string | undefined {
    const { ok, stdout } = runGitSync(args, this.optionsFor(cwd));
    if (!ok) this.checkTime();
    return ok ? stdout : undefined;
  }
}
