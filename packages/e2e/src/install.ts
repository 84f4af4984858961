import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { readCache, withLock, writeCache } from "@cuecard/files";

const LONGEST_INSTALL_MS = 15 * 60_000;

/** Installs `packages` from npm into the cache, unless they are there, and gives the directory of their programs. */
export async function install(name: string, packages: string[]): Promise<string> {
  const directory = resolve(process.env.CUECARD_HOSTS_CACHE ?? join(homedir(), ".cache/cuecard-hosts"), name);
  const receipt = join(directory, "installed.json");
  const isInstalled = (): boolean => readCache<string>(receipt, 1) === packages.join(" ");

  async function installOnce(): Promise<void> {
    if (isInstalled()) return;
    mkdirSync(directory, { recursive: true });
    const flags = ["--prefix", directory, "--save-exact", "--no-audit", "--no-fund", "--loglevel=error"];
    await promisify(execFile)("npm", ["install", ...flags, ...packages], {
      cwd: directory,
      timeout: LONGEST_INSTALL_MS,
    });
    writeCache(receipt, 1, packages.join(" "));
  }

  // Test files run side by side, and each may be the first to need this host.
  if (!isInstalled())
    await withLock(`${directory}.lock`, installOnce, { waitMs: LONGEST_INSTALL_MS, staleMs: LONGEST_INSTALL_MS });
  return join(directory, "node_modules/.bin");
}
