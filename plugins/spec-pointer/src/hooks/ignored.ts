import { dirname, join, resolve } from "node:path";
import { createFileCache, findWorktree, homeDirectory, readTextFile, relativePath, runGitSync } from "@cuecard/files";
import ignore from "ignore";
import type { Project } from "../settings.ts";

const excludesFiles = createFileCache<string>();

/**
 * Those of `paths` that git ignores. Starting git costs more than the rest of a hook, so it is asked only about
 * paths that an ignore file matches. It has the last word, since it knows which of those are tracked.
 */
export async function findIgnored(project: Project, paths: string[]): Promise<Set<string>> {
  const { root, env } = project;
  const worktree = paths.length > 0 && findWorktree(root);
  if (!worktree) return new Set();

  const matchers = new Map<string, ReturnType<typeof ignore>>();
  const matches = (ignoreFile: string, directory: string, path: string): boolean => {
    const matcher = matchers.get(ignoreFile) ?? ignore({ allowRelativePaths: true }).add(readPatterns(ignoreFile));
    matchers.set(ignoreFile, matcher);
    return matcher.ignores(relativePath(directory, path));
  };
  const { commonDirectory } = worktree;
  const outerFiles = [join(commonDirectory, "info/exclude"), await findExcludesFile(project, commonDirectory)];
  const isSuspect = (path: string): boolean => {
    for (let directory = dirname(path); directory.length >= worktree.root.length; directory = dirname(directory)) {
      if (matches(join(directory, ".gitignore"), directory, path)) return true;
      if (directory === dirname(directory)) break;
    }
    return outerFiles.some((file) => matches(file, worktree.root, path));
  };
  const suspects = paths.filter((path) => isSuspect(join(root, path)));
  if (suspects.length === 0) return new Set();

  // The leading `./` keeps a name that begins with a colon from being read as an instruction.
  const input = suspects.map((path) => `./${path}\0`).join("");
  const { stdout } = runGitSync(["check-ignore", "-z", "--stdin"], { cwd: root, env, input, timeoutMs: 1000 });
  return new Set(stdout.split("\0").map((path) => path.slice(2)));
}

/** The user's own ignore file, which git's settings name. */
function findExcludesFile({ root, env, cacheDirectory }: Project, commonDirectory: string): Promise<string> {
  const home = homeDirectory(env);
  const settings = join(env.XDG_CONFIG_HOME || join(home, ".config"), "git");
  const userConfig = env.GIT_CONFIG_GLOBAL || join(home, ".gitconfig");
  const configs = [join(commonDirectory, "config"), userConfig, join(settings, "config")];
  return excludesFiles.get({
    root,
    version: JSON.stringify(configs),
    file: cacheDirectory && `${cacheDirectory}/excludes.json`,
    build(track) {
      for (const config of configs) track(config);
      const named = runGitSync(["config", "--path", "core.excludesFile"], { cwd: root, env, timeoutMs: 1000 });
      return resolve(root, named.stdout.trim() || join(settings, "ignore"));
    },
  });
}

function readPatterns(file: string): string {
  try {
    return readTextFile(file) ?? "";
  } catch {
    return "";
  }
}
