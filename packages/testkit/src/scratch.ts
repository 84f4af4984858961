import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** Contents by path, relative to the root. `null` deletes. */
export type Files = Record<string, string | Uint8Array | null>;

let parent: string | undefined;

/**
 * A temporary folder that lies in no repository and no project. Inside one, a scratch project without git would be
 * taken for a part of it, and cuecard would write there.
 */
export function findScratchParent(): string | undefined {
  const candidates = [tmpdir(), "/tmp", "/var/tmp"].filter((directory) => existsSync(directory));
  return candidates.find((directory) => !isInProject(realpathSync(directory)));
}

function isInProject(directory: string): boolean {
  if ([".git", "cuecard.yaml", "cuecard.local.yaml"].some((name) => existsSync(join(directory, name)))) return true;
  return dirname(directory) !== directory && isInProject(dirname(directory));
}

/** A new directory that is removed when the process ends. */
export function scratchDirectory(): string {
  if (!parent) {
    const created = realpathSync(mkdtempSync(join(findScratchParent() ?? tmpdir(), "cuecard-test-")));
    const remove = (): void => rmSync(created, { recursive: true, force: true });
    process.once("exit", remove);
    // Test runners end their workers with this signal, which skips the exit event.
    process.once("SIGTERM", () => process.exit(143));
    parent = created;
  }
  return mkdtempSync(join(parent, "project-"));
}

export function writeFiles(root: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(root, name);
    if (content === null) rmSync(path, { recursive: true, force: true });
    else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  }
}

/** Runs git apart from the machine's own git settings and from any repository that the tests run in. */
export function runGit(root: string, args: string[]): string {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const env = {
    ...Object.fromEntries(inherited),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: join(root, ".git", "none"),
  };
  return execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] }).trimEnd();
}
