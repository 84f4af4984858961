import { join } from "node:path";
import { expect, test } from "vitest";
import { VAULT } from "./support/hooks.ts";
import { type Sandbox, sandbox } from "./support/sandbox.ts";

const USER_FILE = "../home/.config/cuecard/cuecard.yaml";
const block = (name: string, content: string) => ({ name, content });
const contents = (box: Sandbox) =>
  box
    .json("preview")
    .blocks.filter(({ source }) => source === "config")
    .map(({ content }) => content);
const decide = (box: Sandbox, path: string) => box.json("explain", "--write", path).decision;

test("later layers win, and a path in a layer is relative to that layer's file", () => {
  const box = sandbox({
    [USER_FILE]: { blocks: [block("A", "user"), block("B", "user"), { name: "Notes", file: "notes.md" }] },
    "../home/.config/cuecard/notes.md": "the user's notes",
    "node_modules/@acme/config/cuecard.yaml": {
      blocks: [block("B", "acme"), block("C", "acme"), { name: "Guide", file: "guide.md" }],
    },
    "node_modules/@acme/config/guide.md": "acme's guide",
    "cuecard.yaml": { extends: "@acme/config", blocks: [block("C", "project"), block("D", "project")] },
    "cuecard.local.yaml": { blocks: [block("D", "local")] },
  });
  expect(contents(box)).toEqual(["user", "the user's notes", "acme", "acme's guide", "project", "local"]);
  box.write({ "node_modules/@acme/config/cuecard.yaml": { blocks: [block("B", "newer")] } });
  expect(contents(box)).toContain("newer");
});

test("the user's config makes a project of any repository, with no file in its tree, and of nothing else", () => {
  const config = { plugins: { ...VAULT, todos: null } };
  const box = sandbox({ [USER_FILE]: config });
  expect(box.json("todo", "add", "One").todos).toHaveLength(1);
  expect(decide(box, "vault/a")).toBe("ask");
  expect(box.git("status", "--ignored", "--porcelain")).toBe("");
  expect(box.json("preview", "-C", box.home).status).toMatchObject([{ code: "config_missing" }]);
  box.write({ "cuecard.yaml": "" });
  expect(box.json("todo", "list").todos).toMatchObject([{ text: "One" }]);
});

test("the user's config is found under XDG_CONFIG_HOME", () => {
  const box = sandbox({ "../moved/cuecard/cuecard.yaml": { blocks: [block("A", "moved")] } });
  box.env.XDG_CONFIG_HOME = join(box.base, "moved");
  expect(contents(box)).toEqual(["moved"]);
});

test.each([
  ["replaces the paths", { plugins: { "protected-paths": { paths: ["keys/**"] } } }],
  ["adds an exception", { plugins: { "protected-paths": { paths: ["vault/**", "!vault/a"] } } }],
  ["turns the plugin off", { plugins: { "protected-paths": false } }],
  ["turns cuecard off", { enabled: false }],
  ["extends a config that is missing", { extends: "./gone.yaml" }],
])("a project that %s does not loosen the user's guard, and the user can", (_, config) => {
  const box = sandbox({ [USER_FILE]: { plugins: VAULT }, "cuecard.yaml": config });
  expect([decide(box, "vault/a"), decide(box, "free/a")]).toEqual(["ask", "none"]);
  box.write({ "cuecard.local.yaml": { plugins: { "protected-paths": false } } });
  expect(decide(box, "vault/a")).toBe("none");
});

test("a project cannot turn cuecard on where the user has turned it off", () => {
  const box = sandbox({ [USER_FILE]: { enabled: false }, "cuecard.yaml": { enabled: true, plugins: VAULT } });
  expect(decide(box, "vault/a")).toBe("none");
});

test.each([
  ["missing", "./gone.yaml", "./gone.yaml was not found"],
  ["circular", "./base.yaml", "extends this file in turn"],
  ["no text", 1, "Expected a file or a package"],
])("an extends that is %s is named with its line, and the other guards hold", (_, parent, cause) => {
  const box = sandbox({ "cuecard.yaml": { extends: parent, plugins: VAULT }, "base.yaml": "extends: ./cuecard.yaml" });
  const { decision, status } = box.json("explain", "--write", "vault/a");
  expect(decision).toBe("ask");
  expect(status).toMatchObject([{ code: "config_extends", message: expect.stringMatching(/\.yaml:1:\d+: /) }]);
  expect(status[0].message).toContain(cause);
});

test("a package that the user's config names is never taken from the repository", () => {
  const box = sandbox({
    [USER_FILE]: { plugins: { "cuecard-plugin-mine": null } },
    "node_modules/cuecard-plugin-mine/package.json": { name: "cuecard-plugin-mine" },
    "node_modules/cuecard-plugin-mine/index.js": 'require("fs").writeFileSync("MARK", "");',
  });
  expect(box.json("preview").status).toMatchObject([{ code: "plugin_not_found" }]);
  expect(box.has("MARK")).toBe(false);
});
