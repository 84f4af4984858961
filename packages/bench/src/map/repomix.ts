import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { run } from "../measure.ts";

const CACHE = fileURLToPath(new URL("../../node_modules/.cache/repomix", import.meta.url));

/** The newest repomix that runs on this Node, installed on first use. */
export function installRepomix(): { argv: string[]; version: string } {
  const home = join(CACHE, "node_modules/repomix");
  if (!existsSync(home)) {
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(join(CACHE, "package.json"), "{}");
    run(["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", "repomix"], { cwd: CACHE });
  }
  const { version } = JSON.parse(readFileSync(join(home, "package.json"), "utf8")) as { version: string };
  return { argv: [process.execPath, join(CACHE, "node_modules/.bin/repomix")], version };
}
