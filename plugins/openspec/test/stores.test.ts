import { describe, expect, it } from "vitest";
import plugin from "../src/index.ts";
import { createSandbox, REGISTRY } from "./support/sandbox.ts";
import { CONFIG, IDENTITY, storeFiles } from "./support/stores.ts";
import { runOpenspec } from "./support/twins.ts";

it("store commands of both tools at once lose no entry of the registry", async () => {
  const sandbox = createSandbox();
  const [command] = await plugin.commands();
  const setup = (id) => ["store", "setup", id, "--path", id, "--no-init-git"];
  let isRunning = true;
  const theirs = Promise.all(["x", "y"].map((id) => runOpenspec(sandbox, setup(id)))).finally(() => {
    isRunning = false;
  });
  const ids = ["x", "y"];
  while (isRunning) {
    const batch = ["a", "b", "c"].map((letter) => letter + ids.length);
    ids.push(...batch);
    await Promise.all(batch.map((id) => command.run({ argv: setup(id) }, { cwd: sandbox.root, env: sandbox.env })));
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  await theirs;
  expect((await sandbox.json("store list")).document.stores.map(({ id }) => id)).toEqual(ids.sort());
});

describe("store remove deletes nothing", () => {
  it.each([
    [
      "through a link put in the store's place",
      { a: { linkTo: "b" }, [`b/${IDENTITY}`]: "version: 1\nid: a\n" },
      "store_remove_path_not_directory",
    ],
    [
      "where the store is the home folder",
      {
        [REGISTRY]: "{version: 1, stores: {a: {backend: {type: git, local_path: <root>/home}}}}",
        [`home/${IDENTITY}`]: "version: 1\nid: a\n",
      },
      "store_remove_unsafe_path",
    ],
  ])("%s", async (_, files, code) => {
    const sandbox = createSandbox({ ...storeFiles({ a: {} }), ...files });
    const before = sandbox.tree();
    expect(await sandbox.failure("store remove a --yes")).toBe(code);
    expect(sandbox.tree()).toEqual(before);
  });

  it("if the store was registered elsewhere while the question was open", async () => {
    const sandbox = createSandbox(storeFiles({ a: {} }));
    const confirm = async () => {
      sandbox.write({
        [REGISTRY]: sandbox.read(REGISTRY).replace(/\/a\n/, "/b\n"),
        [`b/${IDENTITY}`]: "version: 1\nid: a\n",
      });
      return true;
    };
    expect((await sandbox.run("store remove a", { confirm })).status).toMatchObject([
      { code: "store_registry_changed" },
    ]);
    expect([sandbox.exists("a"), sandbox.exists("b")]).toEqual([true, true]);
  });
});

it.each([
  ["store setup b --path b", "store_setup_cancelled"],
  ["store register plain", "store_register_cancelled"],
  ["store remove a", "store_remove_cancelled"],
])("answering no to %s changes nothing", async (words, code) => {
  const sandbox = createSandbox({ ...storeFiles({ a: {} }), [`plain/${CONFIG}`]: "schema: spec-driven\n" });
  const before = sandbox.tree();
  expect(await sandbox.run(words, { confirm: async () => false })).toMatchObject({ exitCode: 1, status: [{ code }] });
  expect(sandbox.tree()).toEqual(before);
});

it("a failed setup keeps what the folder had, and takes back the rest", async () => {
  const sandbox = createSandbox({
    [`a/${CONFIG}`]: "schema: spec-driven\n",
    "home/.gitconfig": "[user]\nuseConfigOnly = true\n",
  });
  const before = sandbox.tree();
  expect(await sandbox.failure("store setup a --path a")).toBe("store_git_identity_missing");
  expect(sandbox.tree()).toEqual(before);
});

it("quotes a reference's remote in the command that it suggests", async () => {
  const sandbox = createSandbox({ [CONFIG]: 'references: [{id: a, remote: "x; touch y"}]\n' });
  const { references } = (await sandbox.json("doctor")).document;
  expect(references[0].status[0].fix).toContain("git clone -- 'x; touch y' ");
});
