import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { scratchEnvironment } from "../../src/index.ts";

export const REPOSITORY = fileURLToPath(new URL("../../../..", import.meta.url));
export const CLI = join(REPOSITORY, "apps/cli/dist/cuecard.cjs");

/** What a user does in the folder `root`, with `home` as their home. */
export function projectAt(root, home, cli = CLI) {
  const env = scratchEnvironment(home);
  const run = async (program, ...args) => {
    const running = promisify(execFile)(program, args, { cwd: root, env });
    running.child.stdin.end();
    return (await running).stdout;
  };
  const write = (files) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
  };
  return {
    root,
    home,
    write,
    /** A file's text; undefined if there is none. */
    read: (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined),
    // JSON is YAML.
    configure: (config) => write({ "cuecard.yaml": JSON.stringify({ version: 1, ...config }, null, 2) }),
    git: (...args) => run("git", ...args),
    /** Runs the built CLI and gives its JSON document. */
    cuecard: async (...args) => JSON.parse(await run(process.execPath, cli, ...args, "--json")),
  };
}

/** A git repository under `scratch` in which `cuecard init` has been run for `hosts`, with everything committed. */
export async function createProject(
  scratch,
  hosts,
  { config, files = {}, cloneOf, folder = "project", cli, flags = [] },
) {
  const project = projectAt(join(scratch, folder), join(scratch, "home"), cli);
  mkdirSync(project.root, { recursive: true });
  writeFileSync(
    join(project.home, ".gitconfig"),
    "[user]\nname = Test\nemail = test@example.invalid\n[safe]\ndirectory = *\n",
  );
  if (cloneOf) await project.git("clone", "--quiet", cloneOf, ".");
  else await project.git("init", "--quiet", "--initial-branch=main");
  project.write(files);
  project.configure(config);
  await project.cuecard("init", "--yes", ...hosts.flatMap((id) => ["--host", id]), ...flags);
  await project.git("add", "--all");
  await project.git("commit", "--quiet", "--message=Set up cuecard");
  return project;
}
