import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { type Engine, openProject } from "@cuecard/engine";
import commandRules from "@cuecard/plugin-command-rules";
import protectedPaths from "@cuecard/plugin-protected-paths";
import { parse } from "yaml";
import { CLI, run, scratchDirectory } from "../measure.ts";

const GUARDS = [protectedPaths, commandRules];

/** An environment with a home of its own, so that no setting of this machine's git counts. */
export function createEnvironment(home: string): Record<string, string> {
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n[gc]\nauto = 0\n");
  return { PATH: process.env.PATH ?? "", HOME: home, TMPDIR: home, GIT_CONFIG_NOSYSTEM: "1" };
}

/** The text of a config that has the guards as `cuecard init` sets them, and no other plugin. */
export function readStarterGuards(): string {
  const [root, home] = [scratchDirectory(), scratchDirectory()];
  const env = { ...createEnvironment(home), XDG_CONFIG_HOME: home, XDG_STATE_HOME: home, XDG_CACHE_HOME: home };
  run(["git", "init", "--quiet"], { cwd: root, env });
  run([process.execPath, CLI, "init", "--yes", "--host", "claude-code"], { cwd: root, env });
  const { plugins } = parse(readFileSync(join(root, "cuecard.yaml"), "utf8")) as { plugins: Record<string, unknown> };
  return JSON.stringify({ version: 1, plugins: Object.fromEntries(GUARDS.map(({ name }) => [name, plugins[name]])) });
}

export function openGuards(root: string, env: Environment): Engine {
  return openProject(root, { plugins: GUARDS, host: { ask: true }, env });
}
