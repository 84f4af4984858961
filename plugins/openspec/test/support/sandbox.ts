import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import plugin from "../../src/index.ts";

export const REGISTRY = "home/data/openspec/stores/registry.yaml";

/** A scratch folder with a home of its own. A file's content may be `null` (delete), `{}` (folder) or `{ linkTo }`. */
export function createSandbox(files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "cuecard-openspec-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  const env = {
    PATH: process.env.PATH,
    TZ: process.env.TZ,
    HOME: join(root, "home"),
    XDG_DATA_HOME: join(root, "home/data"),
    XDG_CONFIG_HOME: join(root, "home/config"),
    XDG_CACHE_HOME: join(root, "home/cache"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: join(root, "home/.gitconfig"),
    OPENSPEC_TELEMETRY: "0",
  };
  let writes = 0;
  const sandbox = {
    root,
    env,
    write(changes) {
      for (const [name, content] of Object.entries(changes)) {
        const path = join(root, name);
        fs.rmSync(path, { recursive: true, force: true });
        if (content === null) continue;
        fs.mkdirSync(dirname(path), { recursive: true });
        if (content.linkTo) fs.symlinkSync(join(root, content.linkTo), path);
        else if (typeof content === "string") fs.writeFileSync(path, content.replaceAll("<root>", root));
        else if (Buffer.isBuffer(content)) fs.writeFileSync(path, content);
        else fs.mkdirSync(path);
        if (content.toString().startsWith("#!")) fs.chmodSync(path, 0o755);
        // Each file is a second newer than the last, so that "most recent first" is the same in every sandbox.
        const time = 1_000_000_000 + ++writes;
        fs.lutimesSync(path, time, time);
      }
    },
    read: (name) => fs.readFileSync(join(root, name), "utf8"),
    touch: (name) => fs.utimesSync(join(root, name), new Date(), new Date()),
    exists: (name) => fs.existsSync(join(root, name)),
    git: (directory, ...args) =>
      execFileSync("git", args, { cwd: join(root, directory), env, encoding: "utf8", stdio: "pipe" }),

    /** Runs the plugin's command and gives its result. */
    async run(words, { cwd = ".", confirm } = {}) {
      const [command] = await plugin.commands();
      const argv = Array.isArray(words) ? words : words.split(" ");
      return command.run({ argv }, { cwd: join(root, cwd), env, json: false, confirm });
    },

    /** The JSON document, as it is printed. */
    async json(words, options) {
      const { document, exitCode } = await sandbox.run(
        [...(Array.isArray(words) ? words : words.split(" ")), "--json"],
        options,
      );
      return { document: JSON.parse(JSON.stringify(document)), exitCode };
    },

    /** The code of the diagnostic that a command fails with. */
    failure: async (words, options) => (await sandbox.json(words, options)).document.status?.[0]?.code,

    /** Every file, link and folder, with what git tracks in place of each `.git`. */
    tree(directory = ".") {
      const entries = fs.readdirSync(join(root, directory), { withFileTypes: true }).flatMap((entry) => {
        const name = join(directory, entry.name);
        if (name === "home/cache") return [];
        if (entry.name === ".git") return [[name, sandbox.git(directory, "ls-files")]];
        if (entry.isSymbolicLink()) return [[name, "a link"]];
        if (entry.isDirectory()) return [[name, "a folder"], ...Object.entries(sandbox.tree(name))];
        return [[name, sandbox.read(name).replaceAll(root, "<root>")]];
      });
      return Object.fromEntries(entries);
    },
  };
  sandbox.write({ "home/.gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n", ...files });
  return sandbox;
}

/** The same files, below `directory`. */
export function under(directory, files) {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [`${directory}/${name}`, content]));
}
