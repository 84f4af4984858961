import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { run } from "./measure.ts";

/** A program to compare against, installed from npm into a cache on first use. Its bin has the package's name. */
export function npmTool(name: string, wanted?: string): { argv: string[]; version: string } {
  // With no version, npm takes the newest that runs on this Node.
  const spec = wanted ? `${name}@${wanted}` : name;
  const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "cuecard-bench", spec);
  const manifest = join(cache, "node_modules", name, "package.json");
  if (!existsSync(manifest)) {
    mkdirSync(cache, { recursive: true });
    writeFileSync(join(cache, "package.json"), "{}");
    run(["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", spec], { cwd: cache });
  }
  const { version } = JSON.parse(readFileSync(manifest, "utf8")) as { version: string };
  return { argv: [process.execPath, join(cache, "node_modules/.bin", name)], version };
}
