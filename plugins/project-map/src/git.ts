import { execFile } from "node:child_process";

/** git's output, or undefined where git is missing, refuses, or finds no repository. */
export function runGit(root: string, args: string[]): Promise<string | undefined> {
  const settings = ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "log.showSignature=false"];
  return new Promise((resolve) => {
    execFile("git", [...settings, ...args], { cwd: root, maxBuffer: 2 ** 29, windowsHide: true }, (error, stdout) =>
      resolve(error ? undefined : stdout),
    );
  });
}
