import { chmodSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "@cuecard/hosts";
import { describe, expect, test } from "vitest";
import { SETTINGS } from "./support/hooks.ts";
import { sandbox } from "./support/sandbox.ts";

const ALL = HOSTS.flatMap(({ id }) => ["--host", id]);
const GREET = { hooks: [{ type: "command", command: "./greet.sh" }] };
const PLAIN = `${JSON.stringify({ theme: "dark", hooks: { SessionStart: [GREET] } }, null, 2)}\n`;
const COMMENTED = `// Ours\n{\n\t/* look */ "theme": "暗", // night\n\t"hooks": {\n\t\t"SessionStart": [\n\t\t\t${JSON.stringify(GREET)}, // hello\n\t\t],\n\t},\n}\n`;

describe("uninstall restores the bytes that init found", () => {
  test.each<[string, string | Buffer, boolean]>([
    ["other keys and hooks", PLAIN, true],
    ["comments, trailing commas and tabs", COMMENTED, true],
    ["a comment after the last key", '{\n  "theme": "dark" // night\n}', true],
    ["one line", JSON.stringify({ hooks: { SessionStart: [GREET] }, theme: "dark" }), true],
    ["CRLF and a BOM", `\ufeff${COMMENTED.replaceAll("\n", "\r\n")}`, true],
    ["UTF-16", Buffer.from(`\ufeff${COMMENTED}`, "utf16le"), true],
    ["UTF-16 big-endian", Buffer.from(`\ufeff${PLAIN}`, "utf16le").swap16(), true],
    ["Latin-1", Buffer.from('{ "theme": "café" }', "latin1"), true],
    ["only a comment inside", "{\n  // nothing yet\n}\n", true],
    ["an empty object", "{}", false],
    ["an empty file", "", false],
    ["empty hooks", '{ "hooks": { "Stop": [] }, "mcpServers": {} }', false],
  ])("%s", (_, settings, needsNoRecord) => {
    const box = sandbox({
      "cuecard.yaml": "",
      ...Object.fromEntries(Object.values(SETTINGS).map((file) => [file, settings])),
    });
    const before = box.snapshot();
    expect(box.cli(["init", ...ALL, "--mcp"]).status).toBe(0);
    expect(box.json("init", ...ALL, "--mcp").files).toEqual([]);
    expect(box.json("doctor").hosts.map(({ runs }) => runs)).toEqual(Array(HOSTS.length).fill(true));
    box.write({ ".cuecard": null, "cuecard.yaml": null, ...(needsNoRecord && { ".git/cuecard": null }) });
    expect(box.cli(["uninstall"]).status).toBe(0);
    box.write({ "cuecard.yaml": "" });
    expect(box.snapshot()).toEqual(before);
  });
});

test("the user's hooks come first, and what they add later survives uninstall", () => {
  const box = sandbox({ [SETTINGS.codex]: PLAIN });
  box.cli(["init", "--host", "codex"]);
  const settings = JSON.parse(box.read(SETTINGS.codex));
  expect(settings.hooks.SessionStart[0]).toEqual(GREET);
  settings.hooks.Stop.push(GREET);
  settings.hooks.PreToolUse[0].hooks.push(GREET.hooks[0]);
  box.write({ [SETTINGS.codex]: settings });
  box.cli(["uninstall"]);
  expect(JSON.parse(box.read(SETTINGS.codex))).toEqual({
    theme: "dark",
    hooks: { SessionStart: [GREET], Stop: [GREET], PreToolUse: [{ ...GREET, matcher: expect.any(String) }] },
  });
});

test("an entry that is doubled or out of date is replaced", () => {
  const box = sandbox();
  box.cli(["init", "--host", "gemini"]);
  const right = JSON.parse(box.read(SETTINGS.gemini));
  const old = { hooks: [{ type: "command", command: "old # cuecard" }] };
  box.write({
    [SETTINGS.gemini]: {
      hooks: {
        ...right.hooks,
        Gone: [old],
        AfterAgent: [old],
        BeforeAgent: [...right.hooks.BeforeAgent, ...right.hooks.BeforeAgent],
      },
    },
  });
  box.cli(["init"]);
  expect(JSON.parse(box.read(SETTINGS.gemini))).toEqual(right);
});

test.each([
  [SETTINGS.gemini, PLAIN.trimEnd().slice(0, -1)],
  [SETTINGS.gemini, '{ "hooks": [] }'],
  [SETTINGS.gemini, "[]"],
  [".pi/extensions/cuecard.js", "// mine"],
])("a %s that cannot be edited is named, and no file changes", (file, text) => {
  const box = sandbox({ [file]: text });
  const before = box.snapshot();
  const { status, stdout } = box.cli(["init", ...ALL, "--json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toEqual({
    hosts: [],
    files: [],
    status: [expect.objectContaining({ code: "settings_invalid", target: file })],
  });
  expect(box.snapshot()).toEqual(before);
});

test("a symlinked settings file stays a symlink, with its mode", () => {
  const box = sandbox({ "dotfiles/claude.json": PLAIN });
  mkdirSync(join(box.root, ".claude"));
  chmodSync(join(box.root, "dotfiles/claude.json"), 0o600);
  symlinkSync("../dotfiles/claude.json", join(box.root, SETTINGS["claude-code"]));
  box.cli(["init"]);
  expect(lstatSync(join(box.root, SETTINGS["claude-code"])).isSymbolicLink()).toBe(true);
  expect(statSync(join(box.root, "dotfiles/claude.json")).mode & 0o777).toBe(0o600);
  expect(box.read("dotfiles/claude.json")).toContain("# cuecard");
});

test("committed files are the same bytes in every project, and name no path and no package runner", () => {
  const [one, other] = ["one", "other place"].map((folder) => {
    const box = sandbox({}, { folder });
    box.cli(["init", ...ALL, "--mcp"]);
    return Object.entries(box.snapshot()).filter(([name]) => !/^\.(git|cuecard)\//.test(name));
  });
  expect(one).toEqual(other);
  expect(JSON.stringify(one)).not.toMatch(/npx|cuecard-cli-/);
});

test("init takes the hosts and plugins that the repository shows, from a subdirectory too", () => {
  const box = sandbox({ "GEMINI.md": "", "openspec/config.yaml": "", "src/a.ts": "" });
  expect(box.json("init", "--dry-run").files).toContainEqual({ path: "cuecard.yaml", change: "created" });
  expect(box.has("cuecard.yaml")).toBe(false);
  expect(box.json("init", "-C", "src").hosts).toContain("gemini");
  const names = (project: typeof box) => project.json("doctor").plugins.map(({ name }) => name);
  expect(names(box)).toEqual(expect.arrayContaining(["spec-pointer", "openspec"]));
  const bare = sandbox();
  bare.cli(["init", "--host", "pi"]);
  expect(names(bare)).toEqual([
    "todos",
    "plan-mode",
    "protected-paths",
    "background-work",
    "rules",
    "project-map",
    "command-rules",
    "recap",
  ]);
  const decisions = [".env", "api/.env.local", ".env.example", "src/environment.ts"].map(
    (path) => bare.json("explain", "--write", path).decision,
  );
  expect(decisions).toEqual(["ask", "ask", "none", "none"]);
});

test("init keeps a config that exists, and refuses a home directory", () => {
  const box = sandbox({ "cuecard.yaml": "# mine\n" });
  box.cli(["init", "--host", "pi"]);
  expect(box.read("cuecard.yaml")).toBe("# mine\n");
  expect(box.json("init", "--host", "claude-code", "-C", box.home).status[0].message).toContain("home directory");
});

test("uninstalling one host leaves the others working", () => {
  const box = sandbox();
  box.cli(["init", "--host", "pi", "--host", "codex"]);
  box.cli(["uninstall", "--host", "pi"]);
  expect(box.json("doctor").hosts.filter(({ installed }) => installed)).toMatchObject([{ id: "codex", runs: true }]);
});

const findings = (document) => document.status.filter(({ severity }) => severity !== "info");

test("uninstall leaves the launcher to the clone's other worktrees and projects, and the last one takes it", () => {
  const box = sandbox({ "cuecard.yaml": "", "apps/büro/cuecard.yaml": "" });
  box.cli(["init", "--host", "claude-code"]);
  box.commit();
  box.git("worktree", "add", "--quiet", "../fix");
  box.cli(["init", "--host", "pi", "-C", "apps/büro"]);
  expect(box.cli(["uninstall", "-C", "../fix"]).stdout).toContain("launcher stays");
  expect(box.json("doctor").hosts[0].runs).toBe(true);
  expect(box.git("status", "--porcelain")).not.toContain("settings.local.json");
  box.cli(["uninstall"]);
  expect(box.json("doctor", "-C", "apps/büro").hosts.find(({ id }) => id === "pi").runs).toBe(true);
  box.cli(["uninstall", "-C", "apps/büro"]);
  expect([box.has(".git/cuecard"), box.read(".git/info/exclude").includes("cuecard")]).toEqual([false, false]);
});

describe("the MCP server", () => {
  const TOML = ".codex/config.toml";
  const [ABOVE, BELOW] = ['[mcp_servers.docs]\ncommand = "docs"\n', "\n# Mine.\n[tools]\nweb_search = true\n"];

  test.each([
    ["a key", (text) => `${text}startup_timeout_sec = 20\n`],
    ["a table under it", (text) => `${text}\n[mcp_servers.cuecard.env]\nA = "1"\n`],
    ["a formatter's line breaks", (text) => text.replace(/args = \["-c",(.*)\]/, 'args = [\n  "-c",\n  $1,\n]')],
  ])("of Codex keeps %s through init, and goes whole at uninstall", (_, edit) => {
    const box = sandbox({ [TOML]: ABOVE });
    box.cli(["init", "--mcp", "--host", "codex"]);
    box.write({ [TOML]: edit(box.read(TOML)) + BELOW });
    expect(box.json("init", "--mcp").files).toEqual([]);
    box.cli(["build", "--out", "hook.cjs"]);
    expect(box.json("init", "--runtime", "hook.cjs").files).toContainEqual({ path: TOML, change: "updated" });
    box.cli(["uninstall"]);
    expect(box.read(TOML)).toBe(ABOVE + BELOW);
  });

  test("keeps the keys that the user has given it", () => {
    const box = sandbox();
    box.cli(["init", "--mcp", "--host", "gemini"]);
    const settings = JSON.parse(box.read(SETTINGS.gemini));
    settings.mcpServers.cuecard.trust = true;
    box.write({ [SETTINGS.gemini]: settings });
    expect(box.json("init").files).toEqual([]);
    box.cli(["build", "--out", "hook.cjs"]);
    box.cli(["init", "--runtime", "hook.cjs"]);
    const server = JSON.parse(box.read(SETTINGS.gemini)).mcpServers.cuecard;
    expect(server).toMatchObject({ trust: true, args: ["-e", expect.stringContaining("hook.cjs")] });
  });
});

test("a stub that the project's formatter has laid out anew is still installed", () => {
  const [box, file] = [sandbox(), ".pi/extensions/cuecard.js"];
  box.cli(["init", "--host", "pi"]);
  box.write({
    [file]: box.read(file).replaceAll('"', "'").replaceAll("  ", "\t").replace(/;$/gm, ""),
  });
  const doctor = box.json("doctor");
  const { runs } = doctor.hosts.find(({ id }) => id === "pi");
  expect([runs, findings(doctor), box.json("init").files]).toEqual([true, [], []]);
});

test.each([
  ["claude-code", SETTINGS["claude-code"], "// Ours\n{}", "does not read .claude/settings.json, since it has comments"],
  ["claude-code", SETTINGS["claude-code"], '{ "disableAllHooks": true }', "disableAllHooks is true"],
  ["claude-code", "../home/.claude/settings.json", '{ "disableAllHooks": true }', "disableAllHooks is true"],
  ["claude-code", SETTINGS["claude-code"], "\ufeff{}", undefined],
  ["codex", SETTINGS.codex, "\ufeff{}", "byte order mark"],
  ["codex", ".codex/config.toml", "[features]\nhooks = false\n", "features.hooks is false"],
  ["gemini", SETTINGS.gemini, '{ "a": 1, }', "trailing comma"],
  ["gemini", SETTINGS.gemini, '{ "hooksConfig": { "enabled": false } }', "hooksConfig.enabled is false"],
  ["gemini", SETTINGS.gemini, "// Ours\n{}", undefined],
])("init and doctor say what keeps %s from running the hooks: %s holds %j", (host, file, text, cause) => {
  const box = sandbox({ [file]: text });
  for (const document of [box.json("init", "--host", host), box.json("doctor")]) {
    const messages = findings(document).flatMap(({ code, message }) => (code === "host_untrusted" ? [] : message));
    expect(messages).toEqual(cause ? [expect.stringContaining(cause)] : []);
  }
});

test.each([
  ["is broken", () => "{ <<<<<<<", "settings_invalid"],
  ["has lost the entries", () => "{}", "host_entry_missing"],
  ["has another matcher", (text) => text.replace("Write|", ""), "host_entry_missing"],
])("doctor says when the committed settings file %s, though the personal one is whole", (_, edit, code) => {
  const [box, file] = [sandbox(), SETTINGS["claude-code"]];
  box.cli(["init", "--host", "claude-code"]);
  box.write({ [file]: edit(box.read(file)) });
  expect(findings(box.json("doctor"))).toMatchObject([{ code, message: expect.stringContaining(file) }]);
});

test.each([
  ["a file where a folder belongs", { ".codex": "" }, /\.codex is a file, not a directory/],
  ["a config under another name", { "cuecard.yml": "blocks: []" }, /Rename .*cuecard\.yml to cuecard\.yaml/],
  ["a key that is there twice", { [SETTINGS.codex]: '{ "hooks": {},\n  "hooks": {} }' }, /:2:3: hooks is there twice/],
])("init names %s, and changes nothing", (_, files, cause) => {
  const box = sandbox(files);
  const before = box.snapshot();
  expect(box.cli(["init", "--host", "codex"])).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
  expect(box.snapshot()).toEqual(before);
});

test("init builds the project map, unless told not to or the map is off", () => {
  const files = { "billing.ts": "export function chargeCard() {}\n" };
  const box = sandbox(files);
  box.cli(["init", "--host", "claude-code", "--no-map"]);
  expect(box.json("map", "status").initialized).toBe(false);
  box.cli(["init"]);
  expect(box.json("map", "status")).toMatchObject({ initialized: true, definitions: 1 });

  const off = sandbox({ ...files, "cuecard.yaml": "plugins:\n  project-map: { mode: off }\n" });
  off.cli(["init", "--host", "claude-code"]);
  expect(off.json("map", "status").initialized).toBe(false);
});
