import type { SpawnSyncReturns } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { DiagnosticError, type Environment, oneLine, shellQuote } from "@cuecard/core";
import { errorCode, findProgram } from "@cuecard/files";
import { PACKAGES_DIRECTORY } from "@cuecard/runtime/config-files";
import crossSpawn from "cross-spawn";
import { type Agent, detect, resolveCommand } from "package-manager-detector";
import { worktreeRoot } from "../install/clone.ts";

/** A directory whose package.json lists plugins, and the package manager that looks after it. */
export interface PackageHome {
  root: string;
  directory: string;
  agent: Agent;
}

/** The project's own package, or else a private one in the state directory. */
export async function packageHome(root: string): Promise<PackageHome> {
  const aside: PackageHome = { root, directory: join(root, PACKAGES_DIRECTORY), agent: "npm" };
  if (!existsSync(join(root, "package.json"))) return aside;
  const agent = await agentOf(root);
  // Hooks run on plain Node, which finds only the packages in a node_modules.
  const isPlugAndPlay =
    [root, worktreeRoot(root)].some((each) => existsSync(join(each, ".pnp.cjs"))) ||
    (agent === "yarn@berry" && askYarn(root, "config", "get", "nodeLinker") === "pnp");
  return agent === "deno" || isPlugAndPlay ? aside : { root, directory: root, agent };
}

async function agentOf(root: string): Promise<Agent> {
  const strategies = ["lockfile", "packageManager-field", "devEngines-field", "install-metadata"] as const;
  const { agent = "npm" } =
    (await detect({ cwd: root, stopDir: worktreeRoot(root), strategies: [...strategies] })) ?? {};
  // Both Yarns name their lockfile alike, and they take different options.
  return agent === "yarn" && Number.parseInt(askYarn(root, "--version"), 10) > 1 ? "yarn@berry" : agent;
}

const askYarn = (cwd: string, ...args: string[]): string =>
  stripVTControlCharacters(runManager("yarn", args, cwd, process.env)?.stdout ?? "").trim();

/** Undefined where it is not on PATH. */
function runManager(name: string, args: string[], cwd: string, env: Environment): SpawnSyncReturns<string> | undefined {
  // On Windows it is a batch file, which needs cmd, and cmd looks for a bare name in the project first.
  const isWindows = process.platform === "win32";
  const program = isWindows ? findProgram(name, env) : name;
  if (!program) return undefined;
  const result = crossSpawn.sync(program, args, {
    cwd,
    env: { ...env, ...(isWindows && { NoDefaultCurrentDirectoryInExePath: "1" }) },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  return errorCode(result.error) === "ENOENT" ? undefined : result;
}

/** These two refuse to change the root of a workspace unless told to. */
function rootFlags({ agent, directory }: PackageHome): string[] {
  if (agent === "yarn") return ["--ignore-workspace-root-check"];
  return agent.startsWith("pnpm") && existsSync(join(directory, "pnpm-workspace.yaml")) ? ["--workspace-root"] : [];
}

/** Runs the package manager, and throws `install_failed` with what it printed if that fails. */
export function manage(home: PackageHome, verb: "add" | "uninstall" | "install", ...rest: string[]): void {
  const { agent, directory } = home;
  const words = verb === "install" ? rest : [...rootFlags(home), ...rest];
  const { command, args } = resolveCommand(agent, verb, words) ?? { command: agent, args: [verb, ...words] };
  // npx and npm run pass down the prefix of where they were started. Under NODE_ENV=production, development
  // dependencies would be listed and not installed.
  const { npm_config_local_prefix: _, NODE_ENV: __, ...env } = process.env;
  const quiet = { npm_config_audit: "false", npm_config_fund: "false", npm_config_update_notifier: "false" };
  const result = runManager(command, args, directory, { ...quiet, ...env });
  if (result?.status === 0) return;
  const isAbsent = result === undefined;
  const cause = isAbsent
    ? `${command} is not on PATH.`
    : oneLine(stripVTControlCharacters(`${result.stderr} ${result.stdout}`), 500);
  throw new DiagnosticError({
    code: "install_failed",
    message: `${[command, ...args].map(shellQuote).join(" ")} failed: ${cause}`,
    fix: isAbsent ? `Install ${command}, which this project uses.` : `Run it in ${directory} to see all its output.`,
  });
}
