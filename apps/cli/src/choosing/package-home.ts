import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { DiagnosticError, oneLine, shellQuote } from "@cuecard/core";
import { PACKAGES_DIRECTORY, prepareStateDirectory, STATE_DIRECTORY } from "@cuecard/engine/internal";
import { errorCode, findWorktree, readTextFile, writeFileAtomic } from "@cuecard/files";
import { type Agent, detect, LOCKS, resolveCommand } from "package-manager-detector";
import { recordOf } from "./config-edits.ts";

/** A directory whose package.json lists plugins, and the package manager that looks after it. */
export interface PackageHome {
  root: string;
  directory: string;
  agent: Agent;
}

export interface Installed {
  name: string;
  /** Puts the manifest, the lockfile and the installed packages back as they were. */
  undo(): void;
}

/** The project's own package, or else a private one in the state directory. */
export async function packageHome(root: string): Promise<PackageHome> {
  const aside: PackageHome = { root, directory: join(root, PACKAGES_DIRECTORY), agent: "npm" };
  if (!existsSync(join(root, "package.json"))) return aside;
  const top = findWorktree(root)?.root ?? root;
  const strategies = ["lockfile", "packageManager-field", "devEngines-field", "install-metadata"] as const;
  const { agent = "npm" } = (await detect({ cwd: root, stopDir: top, strategies: [...strategies] })) ?? {};
  // Hooks run on plain Node, which finds only the packages in a node_modules.
  const hasNoNodeModules = agent === "deno" || [root, top].some((each) => existsSync(join(each, ".pnp.cjs")));
  return hasNoNodeModules ? aside : { root, directory: root, agent };
}

/** Installs a name, a tarball, a directory or a URL as a development dependency. */
export function installPackage(home: PackageHome, source: string, knownName: string | undefined): Installed {
  const manifest = join(home.directory, "package.json");
  if (!existsSync(manifest)) {
    prepareStateDirectory(join(home.root, STATE_DIRECTORY));
    writeFileAtomic(manifest, '{ "name": "cuecard-packages", "private": true }\n');
  }
  const restoreFiles = snapshot(["package.json", ...Object.keys(LOCKS)].map((file) => join(home.directory, file)));
  const before = dependenciesOf(home);
  manage(home, "add", ["-D", ...rootFlags(home), source]);
  const after = Object.entries(dependenciesOf(home));
  const name =
    knownName ??
    after.find(([each, range]) => before[each] !== range)?.[0] ??
    after.find(([, range]) => basename(String(range)) === basename(source))?.[0];
  if (!name) {
    const message = `${home.agent} installed ${source}, but ${manifest} does not show under which name.`;
    throw new DiagnosticError({ code: "install_failed", message, fix: "Run cuecard add with the package's name." });
  }
  const undo = (): void => {
    try {
      if (before[name] === undefined) uninstallPackage(home, name);
    } finally {
      restoreFiles();
    }
    if (before[name] !== undefined) manage(home, "install", []);
  };
  return { name, undo };
}

/** Whether `add` could have put it there. What the project needs at run time is not cuecard's to remove. */
export const isDevelopmentDependency = (home: PackageHome, name: string): boolean =>
  Object.hasOwn(recordOf(manifestOf(home).devDependencies), name);

export function uninstallPackage(home: PackageHome, name: string): void {
  manage(home, "uninstall", [...rootFlags(home), name]);
}

function manifestOf({ directory }: PackageHome): Record<string, unknown> {
  const path = join(directory, "package.json");
  try {
    return recordOf(JSON.parse(readTextFile(path) ?? "{}"));
  } catch {
    const fix = "Mend it and run the command again.";
    throw new DiagnosticError({ code: "install_failed", message: `${path} cannot be read as JSON.`, fix });
  }
}

function dependenciesOf(home: PackageHome): Record<string, unknown> {
  const { dependencies, devDependencies } = manifestOf(home);
  return { ...recordOf(dependencies), ...recordOf(devDependencies) };
}

/** These two refuse to change the root of a workspace unless told to. */
function rootFlags({ agent, directory }: PackageHome): string[] {
  if (agent === "yarn") return ["--ignore-workspace-root-check"];
  return agent.startsWith("pnpm") && existsSync(join(directory, "pnpm-workspace.yaml")) ? ["--workspace-root"] : [];
}

function manage({ agent, directory }: PackageHome, verb: "add" | "uninstall" | "install", words: string[]): void {
  const { command, args } = resolveCommand(agent, verb, words) ?? { command: agent, args: [verb, ...words] };
  const line = [command, ...args].map(shellQuote).join(" ");
  // npx and npm run pass down the prefix of where they were started.
  const { npm_config_local_prefix: _, ...env } = process.env;
  const quiet = { npm_config_audit: "false", npm_config_fund: "false", npm_config_update_notifier: "false" };
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    cwd: directory,
    env: { ...quiet, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  if (status === 0) return;
  const isAbsent = errorCode(error) === "ENOENT";
  throw new DiagnosticError({
    code: "install_failed",
    message: `${line} failed: ${isAbsent ? `${command} is not on PATH.` : oneLine(`${stderr} ${stdout}`, 500)}`,
    fix: isAbsent ? `Install ${command}, which this project uses.` : `Run it in ${directory} to see all its output.`,
  });
}

/** Gives the function that puts these files back as they are now. */
function snapshot(paths: string[]): () => void {
  const saved = paths.map((path) => [path, existsSync(path) ? readFileSync(path) : undefined] as const);
  return () => {
    for (const [path, bytes] of saved) {
      if (bytes) writeFileSync(path, bytes);
      else rmSync(path, { force: true });
    }
  };
}
