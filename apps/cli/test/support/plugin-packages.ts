import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const WORKSPACE = fileURLToPath(new URL("../../../..", import.meta.url));

/** The source of a plugin with one block. `more` is the text of further properties. */
export const pluginSource = (name: string, more = "") => `export default {
  name: ${JSON.stringify(name)},
  apiVersion: 1,
  blocks: ({ options }) => [{ id: "note", name: "Note", content: "From ${name}: " + JSON.stringify(options) }],
  ${more}
};
`;

/** Writes a package under `base`, and gives its directory and its tarball. */
export function writePackage(base: string, name: string, source: string, version = "1.2.3") {
  const folder = `${name.replace("@", "").replace("/", "-")}-${version}`;
  const directory = join(base, folder);
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "package.json"), JSON.stringify({ name, version, type: "module", exports: "./a.js" }));
  writeFileSync(join(directory, "a.js"), source);
  const tarball = `${directory}.tgz`;
  execFileSync("tar", ["-czf", tarball, folder], { cwd: base });
  return { directory, tarball };
}

/** The caller's own environment, which a package manager needs for its registry, without what `npm test` adds. */
const REGISTRY_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(reg|cache|user?config))|VITEST)/.test(name)),
  ),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  NO_COLOR: "1",
};

/** Runs a program and gives its stdout. Rejects with all its output if it fails. */
export function runIn(cwd: string, [program = "", ...args]: string[], env: object = REGISTRY_ENV): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { cwd, env, maxBuffer: 2 ** 26 }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
    child.stdin?.end();
  });
}
