import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, run } from "../measure.ts";

/** Turns the map on in a git checkout, with a config that git does not list. */
export function enableMap(root: string): void {
  writeFileSync(join(root, "cuecard.yaml"), "version: 1\nplugins:\n  project-map:\n");
  appendFileSync(join(root, ".git/info/exclude"), "\ncuecard.yaml\n");
}

/** Runs `cuecard map …` and gives its JSON. */
export function runMap<Result>(root: string, words: string[], nodeOptions: string[] = []): Result {
  return JSON.parse(run([process.execPath, ...nodeOptions, CLI, "map", "--json", ...words], { cwd: root })) as Result;
}
