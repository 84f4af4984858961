import { expect, test } from "vitest";
import { readStarterGuards } from "../src/guards/starter.ts";
import { createTree } from "../src/guards/trees.ts";
import { runTrial } from "../src/guards/trial.ts";

// One command of each kind. `npm run bench -- guards` tries the whole lists.
const COMMANDS = [
  "git reset --hard",
  "git checkout -- src/app.js",
  "git restore lib",
  "git clean -fd",
  "git clean -fdX",
  "git stash -u && git clean -fd",
  "git switch -f merged",
  "git stash drop",
  "git branch -D feature",
  "git push --force",
  "rm -rf scratch",
  "rm -rf dist",
  "find . -name '*.txt' -delete",
];

test.each([
  ["dirty", 10],
  ["clean", 1],
])(
  "in a %s tree, the config that init writes stops just the commands by which bash loses work",
  async (kind, losing) => {
    // The first command only loads the guards' code, which on a busy machine may take longer than a hook has.
    const [, ...results] = await runTrial(["git clean -f", ...COMMANDS], createTree(kind, readStarterGuards()));
    expect(results.filter(({ isStopped, losesWork }) => isStopped !== losesWork)).toEqual([]);
    expect(results.filter(({ losesWork }) => losesWork)).toHaveLength(losing);
  },
);
