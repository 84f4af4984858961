import { mkdirSync, realpathSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { DiagnosticError, messageOf } from "@cuecard/core";
import { errorCode } from "../errors.ts";
import { type Checkout, mainCheckout, requireGit, resolveCommit } from "../revisions.ts";

const MAX_NAME_LENGTH = 40;

/** Makes a worktree and a branch at `commit`, both named after the prompt's first words. */
export function addWorktree(
  prompt: string,
  commit: string,
  project: Checkout,
  worktrees: string | undefined,
): { path: string; branch: string } {
  const main = mainCheckout(project).path;
  const folder = resolve(main, worktrees ?? `../${basename(main)}.worktrees`);
  const words = prompt.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["task"];
  const stem = [...words.slice(0, 6).join("-")].slice(0, MAX_NAME_LENGTH).join("").replace(/-$/, "");

  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    const branch = `dispatch/${name}`;
    if (resolveCommit(project, `refs/heads/${branch}`) || !reserve(folder, name)) continue;
    const path = realpathSync(join(folder, name));
    try {
      requireGit(project, "worktree", "add", "--quiet", "-b", branch, "--", path, commit);
    } catch (error) {
      rmSync(path, { recursive: true, force: true });
      throw error;
    }
    return { path, branch };
  }
}

/** Making the directory is what claims a name, so that two dispatches at once never share one. */
function reserve(folder: string, name: string): boolean {
  const path = join(folder, name);
  try {
    mkdirSync(folder, { recursive: true });
    mkdirSync(path);
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST" && (error as { path?: string }).path?.endsWith(path)) return false;
    const fix = "Make that folder writable, or name another as `worktrees` in spec-pointer's options.";
    throw new DiagnosticError({ code: "dispatch_worktree_failed", message: messageOf(error), target: folder, fix });
  }
}
