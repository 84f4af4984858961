import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { pluginSource, writePackage } from "./support/plugin-packages.ts";
import { type Sandbox, sandbox } from "./support/sandbox.ts";

const CONFIG = "# Ours.\nplugins:\n  todos: # the list\n\n# The end.\n";
const contents = (box: Sandbox) => box.json("preview").blocks.map(({ content }) => content);
const codes = ({ status }) => status.map(({ code }) => code);

describe("a package", () => {
  test("from a tarball goes into the state directory of a project with no package.json, and comes out again", () => {
    const box = sandbox({ "cuecard.yaml": CONFIG, "go.mod": "module shop\n" }, { folder: "side work (old) & new" });
    box.commit();
    const { tarball } = writePackage(box.base, "@acme/cuecard-plugin-jira", pluginSource("jira"));
    expect(box.json("add", tarball, "--option", "project=SHOP")).toEqual({
      plugin: { name: "jira", specifier: "@acme/cuecard-plugin-jira", source: "package", version: "1.2.3" },
      installed: true,
      files: [{ path: "cuecard.yaml", change: "updated" }],
      status: [],
    });
    expect(contents(box)).toContain('From jira: {"project":"SHOP"}');
    expect(box.git("status", "--porcelain")).toBe("M cuecard.yaml");
    expect(box.json("add", tarball).files).toEqual([]);

    expect(box.json("remove", "jira")).toMatchObject({ plugin: { options: { project: "SHOP" } }, uninstalled: true });
    expect(box.read("cuecard.yaml")).toBe(CONFIG);
    expect(box.has(".cuecard/packages/node_modules/@acme/cuecard-plugin-jira")).toBe(false);
  });

  test("from a directory outside becomes a development dependency of an npm project", () => {
    const box = sandbox({ "cuecard.yaml": CONFIG, "package.json": { name: "shop" } });
    const { directory } = writePackage(box.base, "cuecard-plugin-jira", pluginSource("jira"));
    expect(codes(box.json("add", directory))).toEqual([]);
    expect(Object.keys(JSON.parse(box.read("package.json")).devDependencies)).toEqual(["cuecard-plugin-jira"]);
    expect(box.has("package-lock.json")).toBe(true);
    expect(contents(box)).toContain("From jira: {}");
  });

  test("that a teammate lacks is not offered to them by name, which the registry may have given to a stranger", () => {
    const box = sandbox({ "cuecard.yaml": CONFIG });
    writePackage(box.root, "notes", pluginSource("notes"));
    expect(box.cli(["add", "notes-1.2.3.tgz"]).stdout).toContain("each clone runs: cuecard add notes-1.2.3.tgz");
    box.write({ ".cuecard": null });
    const [{ code, fix }] = box.json("plugins").status;
    expect([code, fix.includes("tarball"), fix.includes("add notes")]).toEqual(["plugin_not_found", true, false]);
  });

  test("that is no plugin leaves the config, the manifest and node_modules as they were", () => {
    const box = sandbox({ "cuecard.yaml": CONFIG, "package.json": '{\n\t"name": "shop"\n}\n' });
    const { tarball } = writePackage(box.base, "pad", "export default (text) => text;");
    expect(codes(box.json("add", tarball))).toEqual(["plugin_invalid"]);
    expect([box.read("cuecard.yaml"), box.read("package.json")]).toEqual([CONFIG, '{\n\t"name": "shop"\n}\n']);
    expect([box.has("node_modules/pad"), box.has("package-lock.json")]).toEqual([false, false]);
  });

  test("keeps its working version when a newer one cannot run", () => {
    const box = sandbox({ "cuecard.yaml": CONFIG });
    box.json("add", writePackage(box.base, "notes", pluginSource("notes")).tarball);
    const newer = writePackage(box.base, "notes", pluginSource("notes", "apiVersion: 2"), "2.0.0");
    expect(codes(box.json("add", newer.tarball))).toEqual(["plugin_api_version"]);
    expect(contents(box)).toContain("From notes: {}");
  });

  test("names the package manager that is missing", () => {
    const box = sandbox({ "cuecard.yaml": CONFIG, "package.json": {}, "bun.lock": "" });
    const { tarball } = writePackage(box.base, "notes", pluginSource("notes"));
    const { status } = JSON.parse(box.cli(["add", tarball, "--json"], { env: { PATH: box.home } }).stdout);
    expect(status).toMatchObject([{ code: "install_failed", fix: "Install bun, which this project uses." }]);
  });
});

test("a file or a directory in the project is listed by its path from the root", () => {
  const box = sandbox({ "cuecard.yaml": CONFIG, "tools/gelée.mjs": pluginSource("frost") });
  writePackage(join(box.root, "tools"), "notes", pluginSource("notes"));
  for (const word of ["gelée.mjs", "notes-1.2.3"]) expect(box.json("add", word, "-C", "tools").installed).toBe(false);
  expect(box.read("cuecard.yaml")).toContain("  ./tools/gelée.mjs:\n  ./tools/notes-1.2.3:\n");
  expect(contents(box)).toEqual(expect.arrayContaining(["From frost: {}", "From notes: {}"]));
  for (const word of ["tools/gelée.mjs", "notes"]) box.json("remove", word);
  expect([box.read("cuecard.yaml"), box.has("tools/gelée.mjs")]).toEqual([CONFIG, true]);
});

const NEEDS_KEY = `options: { "~standard": { validate: (value) => value.key ? { value } : { issues: [{ message: "Required", path: ["key"] }] } } },`;

test.each([
  ["a file that does not exist", "./gone.mjs", "", "plugin_not_found"],
  ["a path that looks like a package's", "cuecard-tools/freeze", "", "plugin_not_found"],
  ["a slip for a built-in", "todo", "", "plugin_not_found"],
  ["a module that is no plugin", "./p.mjs", "export const a = 1;", "plugin_invalid"],
  ["a module that throws", "./p.mjs", "throw new Error('no');", "plugin_load_failed"],
  ["another apiVersion", "./p.mjs", pluginSource("p", "apiVersion: 2"), "plugin_api_version"],
  ["a missing option", "./p.mjs", pluginSource("p", NEEDS_KEY), "plugin_options_invalid"],
  ["a name that is taken", "./p.mjs", pluginSource("todos"), "plugin_name_clash"],
])("add refuses %s and changes nothing", (_, word, source, code) => {
  const box = sandbox({ "cuecard.yaml": CONFIG, "p.mjs": source });
  const before = box.snapshot();
  const { status, stdout } = box.cli(["add", word, "--json"]);
  expect([status, codes(JSON.parse(stdout))]).toEqual([1, [code]]);
  expect(box.snapshot()).toEqual(before);
});

test("a built-in's command works once it is added, and says how to turn it on once it is removed", () => {
  const box = sandbox({ "cuecard.yaml": CONFIG, "cuecard.local.yaml": "plugins:\n  todos: { limit: 3 }\n" });
  box.json("add", "plan-mode");
  expect(box.cli(["plan", "status"]).status).toBe(0);
  box.json("remove", "todos");
  expect(box.json("todo", "list").status).toMatchObject([{ code: "plugin_off", fix: "cuecard add todos" }]);
  expect(codes(box.json("remove", "todos"))).toEqual(["plugin_not_listed"]);
});

test("add says when the personal config keeps a plugin off", () => {
  const box = sandbox({ "cuecard.yaml": CONFIG, "cuecard.local.yaml": "plugins: { rules: false }\n" });
  expect(codes(box.json("add", "rules"))).toEqual(["plugin_off"]);
});

test("add puts a plugin's options into the config's JSON Schema", () => {
  const schema = `options: { "~standard": { validate: (value) => ({ value }), jsonSchema: { input: () => ({ properties: { board: {} } }) } } },`;
  const box = sandbox({ "cuecard.yaml": CONFIG, "p.mjs": pluginSource("p", schema) });
  box.json("add", "./p.mjs");
  const { properties } = JSON.parse(box.read(".cuecard/schema.json")).properties.plugins;
  expect(properties["./p.mjs"].anyOf[1]).toEqual({ properties: { board: {} } });
});

test("plugins gives each one's source, options and cost, and why one does not run", () => {
  const box = sandbox({
    "cuecard.yaml": { plugins: { todos: { limit: 3 }, "./slow.mjs": { a: 1 }, "./gone.mjs": null, rules: false } },
    "slow.mjs": `await new Promise((resolve) => setTimeout(resolve, 200));\n${pluginSource("slow")}`,
  });
  const listing = box.json("plugins");
  const { tokens } = box.json("preview").blocks.find(({ source }) => source === "slow");
  expect(listing.plugins).toMatchObject([
    { name: "todos", source: "built-in", version: box.json("--version").version, options: { limit: 3 } },
    { name: "slow", specifier: "./slow.mjs", source: "file", options: { a: 1 }, tokens },
    { specifier: "./gone.mjs", failure: "plugin_not_found" },
  ]);
  expect(listing.plugins[1].milliseconds).toBeGreaterThan(190);
  expect(listing.off).toContain("rules");
  expect(box.has(".cuecard")).toBe(false);
});

test("add shows the option's value that it replaces", () => {
  const box = sandbox({ "cuecard.yaml": "plugins:\n  protected-paths: { paths: [.env] }\n" });
  expect(box.cli(["add", "protected-paths", "--option", 'paths=["*.pem"]']).stdout).toContain('paths was: [".env"]');
});

test("add names the file that a package's directory has not built yet", () => {
  const box = sandbox({ "cuecard.yaml": CONFIG, "frost/package.json": { name: "frost", exports: "./dist/a.js" } });
  expect(box.json("add", "./frost").status[0].message).toContain("frost/dist/a.js does not exist");
});
