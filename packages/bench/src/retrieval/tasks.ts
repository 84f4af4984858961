import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, scratchDirectory } from "../measure.ts";

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|cs|c|h|cc|cpp|hpp|rb|php|sh)$/;
const NOT_PRODUCT =
  /(?:^|\/)(?:(?:[\w-]*[_-])?tests?_*|testing|testsuite|testdata|specs?|_*fixtures?_*|docs?|examples?|playground|bench(?:es|marks?)?|vendor|deps)\/|[._](?:test|spec)(?:-d)?\.\w+$|(?:^|\/)(?:test_[^/]*|tests?\.\w+)$/;

/** A later commit, as a search: its subject, and the source files that it changed. */
export interface Task {
  query: string;
  answers: string[];
}

export interface Rewound {
  /** A new repository at the earlier commit, with nothing that leads to a later one. */
  root: string;
  sources: string[];
  tasks: Task[];
}

function git(cwd: string, ...args: string[]): string {
  return run(["git", "-c", "core.quotePath=false", ...args], { cwd }).trim();
}

const isSource = (path: string): boolean => CODE.test(path) && !NOT_PRODUCT.test(path);

/** Goes back along the first parents until `wanted` later commits make tasks, or half the history is undone. */
export function rewind(repository: string, wanted: number): Rewound {
  const line = git(repository, "rev-list", "--first-parent", "HEAD").split("\n");
  const furthest = line.length >> 1;
  for (let steps = Math.min(50, furthest); ; steps = Math.min(steps + 50, furthest)) {
    const base = line[steps] ?? "HEAD";
    const sources = git(repository, "ls-tree", "-r", "--name-only", base).split("\n").filter(isSource);
    const tasks = tasksAfter(repository, base, new Set(sources));
    if (tasks.length >= wanted || steps === furthest)
      return { root: checkOut(repository, base), sources, tasks: tasks.slice(0, wanted) };
  }
}

/** Oldest first. A commit that adds a source file makes no task, since no search could find that file. */
function tasksAfter(repository: string, base: string, sources: Set<string>): Task[] {
  const log = git(
    repository,
    "log",
    "--reverse",
    "--no-merges",
    "--no-renames",
    "--name-only",
    "--format=%x00%s",
    `${base}..HEAD`,
  );
  return log.split("\0").flatMap((commit) => {
    const [query = "", ...paths] = commit.split("\n");
    const answers = paths.filter(isSource);
    const isTask = query && answers.length >= 1 && answers.length <= 3 && answers.every((path) => sources.has(path));
    return isTask ? { query, answers } : [];
  });
}

function checkOut(repository: string, commit: string): string {
  const root = scratchDirectory();
  git(root, "init", "--quiet");
  // It borrows the objects and has no branch or tag, so only the commit's ancestors can be reached.
  const objects = git(repository, "rev-parse", "--path-format=absolute", "--git-path", "objects");
  writeFileSync(join(root, ".git/objects/info/alternates"), `${objects}\n`);
  git(root, "checkout", "--quiet", "--detach", commit);
  return root;
}
