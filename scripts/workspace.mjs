// What the root scripts share. They run on a machine with only Node, npm and git.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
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

/** Whether the CLI was built after the last change to anything that goes into it. */
export function isCliCurrent() {
  const timeOf = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const under = (folder) => (timeOf(folder) ? ["", ...readdirSync(join(root, folder), { recursive: true })] : []);
  const packages = ["packages", "plugins", "apps"].flatMap((group) =>
    readdirSync(join(root, group)).map((name) => join(group, name)),
  );
  const inputs = packages.flatMap((folder) => [
    join(folder, "package.json"),
    ...["src", "scripts"].flatMap((part) => under(join(folder, part)).map((name) => join(folder, part, name))),
  ]);
  const built = timeOf("apps/cli/dist/cuecard.cjs");
  return existsSync(join(root, "node_modules")) && ["pnpm-lock.yaml", ...inputs].every((path) => timeOf(path) < built);
}

export function buildAll() {
  install();
  must(pnpm(["exec", "turbo", "run", "build"], { quiet: true, env: { TURBO_TELEMETRY_DISABLED: "1" } }));
}
