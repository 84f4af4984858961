import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "@cuecard/hosts";
import { expect, test } from "vitest";
import { residentsOf } from "./support/residents.ts";
import { DIST, type Sandbox, sandbox } from "./support/sandbox.ts";

const USER_CONFIG = "../home/.config/cuecard/cuecard.yaml";
const STYLE = "Indent with two spaces.";
const USERS = {
  version: 1,
  resident: false,
  plugins: { todos: null, "protected-paths": { paths: ["vault.txt"] } },
  blocks: [{ name: "Style", content: STYLE }],
};
const OWN_PLUGIN = {
  "cuecard.yaml": { version: 1, plugins: { "./own.mjs": null } },
  "own.mjs": `import { writeFileSync } from "node:fs";
writeFileSync(new URL("ran", import.meta.url), "");
export default { name: "own", apiVersion: 1 };`,
};
const ALL_HOSTS = HOSTS.flatMap(({ id }) => ["--host", id]);

const codes = ({ status }) => status.map(({ code }) => code);
const listFiles = (directory: string) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes("compile-cache"))
    .map((entry) => join(entry.parentPath, entry.name).slice(directory.length + 1))
    .sort();

function installed(files = {}, options = {}) {
  const box = sandbox({ [USER_CONFIG]: USERS, ...files }, options);
  expect(box.json("init", "--global", "--host", "claude-code").status).toEqual([]);
  return box;
}

/** Runs the entry of a Claude Code settings file on an event. */
async function fire(box: Sandbox, folder: string, event: object = {}) {
  const { hooks } = JSON.parse(readFileSync(join(folder, ".claude/settings.json"), "utf8"));
  const payload = { session_id: "one", cwd: box.root, hook_event_name: "SessionStart", source: "startup", ...event };
  const options = { input: JSON.stringify(payload), env: { CLAUDE_PROJECT_DIR: box.root } };
  return (await box.start(["sh", "-c", hooks.SessionStart[0].hooks[0].command], options).ended).stdout;
}

const write = (box: Sandbox, id: string) => ({
  hook_event_name: "PreToolUse",
  tool_name: "Write",
  tool_use_id: id,
  tool_input: { file_path: join(box.root, "vault.txt"), content: "" },
});

test("a global install follows moved directories, and uninstall gives back their bytes", () => {
  const before = {
    "../moved/claude/settings.json": '\ufeff{\r\n\t"hooks": {},\r\n\t"model": "é"\r\n}',
    "../moved/codex/config.toml": 'model = "x" # mine\r\n',
  };
  const box = sandbox(before);
  const moved = join(box.base, "moved");
  Object.assign(box.env, {
    XDG_CONFIG_HOME: join(moved, "xdg"),
    CLAUDE_CONFIG_DIR: join(moved, "claude"),
    CLINE_DIR: join(moved, "cline"),
    CODEX_HOME: join(moved, "codex"),
    COPILOT_HOME: join(moved, "copilot"),
    GEMINI_CLI_HOME: join(moved, "gemini"),
    PI_CODING_AGENT_DIR: join(moved, "pi"),
    QWEN_HOME: join(moved, "qwen"),
  });
  box.json("init", "--global", ...ALL_HOSTS);
  expect(listFiles(moved)).toEqual([
    "claude/settings.json",
    "cline/plugins/cuecard.js",
    "codex/config.toml",
    "codex/hooks.json",
    "copilot/hooks/cuecard.json",
    "gemini/.gemini/settings.json",
    "pi/extensions/cuecard.js",
    "qwen/settings.json",
    "xdg/cuecard/cuecard.yaml",
    "xdg/kilo/plugins/cuecard.js",
    "xdg/opencode/plugins/cuecard.js",
  ]);
  expect(box.json("init", "--global", ...ALL_HOSTS).files).toEqual([]);
  expect(box.json("doctor").hosts.filter(({ global }) => global?.runs)).toHaveLength(HOSTS.length);

  box.json("uninstall", "--global");
  expect(listFiles(moved)).toEqual(["claude/settings.json", "codex/config.toml", "xdg/cuecard/cuecard.yaml"]);
  for (const [path, text] of Object.entries(before)) expect(box.read(path)).toBe(text);
  expect(listFiles(box.home)).toEqual([]);
  expect(box.git("status", "--porcelain", "--ignored")).toBe("");
});

test("a home that cannot be written is named, and nothing is changed", () => {
  const box = sandbox({ "../home/.local": "in the way" });
  const [problem] = box.json("init", "--global", "--host", "claude-code").status;
  expect(problem).toMatchObject({ code: "file_unwritable", message: expect.stringContaining(".local is a file") });
  expect(listFiles(box.home)).toEqual([".local"]);
});

test("outside a repository the global entry says nothing, writes nothing and starts nothing", async () => {
  const box = installed({ ...OWN_PLUGIN, [USER_CONFIG]: { ...USERS, resident: true } }, { git: false });
  const before = readdirSync(box.base, { recursive: true });
  expect(await fire(box, box.home)).toBe("");
  expect(readdirSync(box.base, { recursive: true })).toEqual(before);
  expect(residentsOf(box)).toEqual([]);
});

test("a repository's code runs only while that very clone is trusted", async () => {
  const box = installed({ ...OWN_PLUGIN, ".cuecard/cuecard/hook": "touch ran" });
  box.json("todo", "add", "Tag the release", "--trusted-only");
  const first = await fire(box, box.home);
  expect(first).toContain(STYLE);
  expect(first).toContain("cuecard trust");
  expect(first).toContain("--trusted-only todo");
  expect(await fire(box, box.home, write(box, "a"))).not.toContain("cuecard trust");
  expect(codes(box.json("doctor"))).toContain("project_untrusted");
  expect(box.has("ran")).toBe(false);

  const runs = async (): Promise<boolean> => {
    box.write({ ran: null });
    await fire(box, box.home);
    return box.has("ran");
  };
  box.json("trust");
  expect(await runs()).toBe(true);
  box.json("trust", "--remove");
  expect(await runs()).toBe(false);
  box.json("trust");
  box.write({ ".git": null });
  box.git("init", "--quiet");
  expect(await runs()).toBe(false);
});

test("an agent may not trust a clone or install globally", () => {
  const box = installed();
  for (const words of ["trust", "--trusted-only trust", "init --yes --global"]) {
    expect(box.json("explain", "--shell", `cuecard ${words}`).decision).toBe("deny");
  }
  const record = join(box.home, ".local/state/cuecard/trusted/x");
  expect(box.json("explain", "--write", record).decision).not.toBe("none");
});

test("of two entries one answers each event, and either answers alone", async () => {
  const box = installed({ "cuecard.yaml": { version: 1 } });
  box.json("init", "--host", "claude-code");
  const both = await Promise.all([box.root, box.home].map((folder) => fire(box, folder, write(box, "a"))));
  expect(both.filter(Boolean)).toEqual([expect.stringContaining("vault.txt is protected")]);
  expect(await fire(box, box.home, write(box, "b"))).toContain("vault.txt is protected");
  expect(await fire(box, box.root, write(box, "c"))).toContain("vault.txt is protected");
});

test("init --private leaves git status empty, and names a host whose file is tracked", () => {
  const box = sandbox({ ".claude/settings.json": "{}\n", ".gemini/settings.json": "{}\n" });
  box.commit();
  const { status } = box.json("init", "--private", "--mcp", "--no-map", ...ALL_HOSTS);
  expect(status.filter(({ code }) => code === "host_file_tracked")).toMatchObject([{ target: "gemini" }]);
  box.json("init", "--no-map");
  expect(box.git("status", "--porcelain")).toBe("");
  const health = box.json("doctor");
  expect(health.hosts.filter(({ runs }) => runs).map(({ id }) => id)).toEqual(
    HOSTS.map(({ id }) => id).filter((id) => id !== "gemini"),
  );
  expect(codes(health)).not.toContain("host_entry_missing");
  box.json("uninstall");
  expect(box.git("status", "--porcelain")).toBe("");
  expect(box.read(".git/info/exclude")).not.toContain("--private");
});

test("init --private keeps the user's own guards", () => {
  const box = installed();
  box.json("init", "--private", "--host", "pi");
  expect(box.json("explain", "--write", "vault.txt").decision).toBe("ask");
});

test("init warns of an ignored hook file, and doctor mends the worktree that lacks it", () => {
  const box = sandbox({ ".gitignore": ".codex/\n", "cuecard.local.yaml": "version: 1\n", ".specify/x": "" });
  expect(codes(box.json("init", "--no-map", "--host", "codex"))).toContain("host_file_ignored");
  expect(box.read("cuecard.yaml")).toContain("spec-pointer:");
  box.commit();
  expect(box.git("ls-files")).not.toContain("cuecard.local.yaml");
  const cwd = join(box.base, "tree");
  box.git("worktree", "add", "--quiet", cwd);

  expect(box.cli(["doctor", "--strict"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--fix"),
  });
  expect(box.cli(["doctor", "--strict", "--fix"], { cwd }).status).toBe(0);
  expect(existsSync(join(cwd, ".codex/hooks.json"))).toBe(true);
});

test("doctor --fix writes a lost global launcher again", () => {
  const box = installed();
  rmSync(join(box.home, ".local/state/cuecard/hook"));
  expect(codes(box.json("doctor"))).toContain("host_entry_broken");
  expect(codes(box.json("doctor", "--fix"))).not.toContain("host_entry_broken");
});

test("add and remove change this clone alone where only the user has a config", () => {
  const box = installed();
  box.json("add", "plan-mode");
  box.json("remove", "protected-paths");
  expect(box.json("plugins").plugins.map(({ name }) => name)).toEqual(["todos", "plan-mode"]);
  expect(JSON.parse(box.read(USER_CONFIG))).toEqual(USERS);
  expect(box.git("status", "--porcelain")).toBe("");
});

test("remove turns off a plugin that an extended config lists", () => {
  const base = { plugins: { todos: null } };
  const box = sandbox({ "cuecard.yaml": "version: 1\nextends: ./base.yaml\n", "base.yaml": base });
  box.json("remove", "todos");
  expect(box.json("plugins").plugins).toEqual([]);
  expect(JSON.parse(box.read("base.yaml"))).toEqual(base);
});

test.each([
  ["missing", { "cuecard.yaml": { extends: "./gone.yaml" } }, "gone.yaml was not found"],
  ["circular", { "cuecard.yaml": { extends: "./a.yaml" }, "a.yaml": { extends: "./cuecard.yaml" } }, "in turn"],
  [
    "missing from the user's config",
    { [USER_CONFIG]: { ...USERS, extends: "./gone.yaml" } },
    "gone.yaml was not found",
  ],
])("an extends that is %s is named, and the user's guards hold", async (_, files, cause) => {
  const box = installed();
  box.write(files);
  const answer = await fire(box, box.home, write(box, "a"));
  expect(answer).toContain(cause);
  expect(answer).toContain("vault.txt is protected");
});

test("a moved config is found by a host that lacks the variable", async () => {
  const box = sandbox({ "../moved/cuecard/cuecard.yaml": USERS });
  box.cli(["init", "--global", "--host", "claude-code"], { env: { XDG_CONFIG_HOME: join(box.base, "moved") } });
  expect(await fire(box, box.home)).toContain(STYLE);
});

test("a user's config under another name is not hidden by a new one", () => {
  const box = sandbox({ "../home/.config/cuecard/cuecard.yml": USERS });
  expect(codes(box.json("init", "--global", "--host", "pi"))).toEqual(["config_missing"]);
  expect(box.has(USER_CONFIG)).toBe(false);
});

test("the command that Codex is told of runs in a shell with another PATH", () => {
  const box = installed();
  symlinkSync(join(DIST, "cuecard.cjs"), join(box.home, "cuecard"));
  box.env.PATH = `${box.home}:${box.env.PATH}`;
  box.json("todo", "add", "Tag the release");
  const words = /`([^`]+) todo /.exec(box.cli(["preview", "--host", "codex"]).stdout)?.[1];
  const env = { HOME: box.home, PATH: "/usr/local/bin:/usr/bin:/bin" };
  const { stdout } = spawnSync("sh", ["-c", `${words} todo list`], { cwd: box.root, env, encoding: "utf8" });
  expect(stdout).toContain("Tag the release");
});
