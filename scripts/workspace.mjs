// What the root scripts share. They run on a machine with only Node, npm and git.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Runs a program in the checkout and gives its exit code. `quiet` shows its output only if it fails. */
export function run(program, args, { quiet = false, env = {}, cwd = root } = {}) {
  const stdio = quiet ? ["ignore", "pipe", "pipe"] : "inherit";
  const shell = process.platform === "win32" && program === "npx";
  const result = spawnSync(program, args, { cwd, stdio, shell, maxBuffer: 2 ** 28, env: { ...process.env, ...env } });
  if (result.status !== 0 && quiet) process.stderr.write(`${result.stdout ?? ""}${result.stderr ?? ""}`);
  if (result.error) console.error(result.error.message);
  return result.status ?? 1;
}

export function must(exitCode) {
  if (exitCode !== 0) process.exit(exitCode);
}

export const pnpm = (args, options) => run("npx", ["--yes", packageManager, ...args], options);

export function install() {
  const installed = join(root, "node_modules/.pnpm/lock.yaml");
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(join(root, "pnpm-lock.yaml")))) return;
  console.error("Installing dependencies…");
  must(pnpm(["install", "--frozen-lockfile", "--config.confirmModulesPurge=false"], { quiet: true }));
}

/** The CLI is bundled from source, so it needs no other package built. */
export function buildCli() {
  install();
  must(run(process.execPath, ["apps/cli/scripts/build.mjs"], { quiet: true }));
}

export function buildAll() {
  install();
  must(pnpm(["exec", "turbo", "run", "build"], { quiet: true, env: { TURBO_TELEMETRY_DISABLED: "1" } }));
}
