import { mkdirSync, renameSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as wait } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BILLING, findings, LOGIN, make, ownerIds, shop, spec } from "./shop.ts";

const pathOf = async (project, id) => (await project.run(["spec", "path"], { id })).data.specs[0]?.path;

test("each format's specs are found under their ids", async () => {
  const paths = {
    app: ".spec/app/spec.md",
    ".plugins": ".spec/app/.plugins/spec.md",
    退款: ".spec/app/退款/spec.md",
    café: ".spec/app/cafe\u0301/SPEC.md",
    web_api: ".spec/app/web/api/spec.md",
    app_cli_api: ".spec/app/cli/api/spec.md",
    old_cli_api: ".spec/old/cli/api/spec.md",
    billing: "openspec/specs/billing/spec.md",
    specs_app: "openspec/specs/app/spec.md",
    "add-refunds": "openspec/changes/add-refunds/proposal.md",
    albums: "specs/001-albums/spec.md",
    "001-albums": "specs/001-albums/spec.md",
    insights: ".specify/specs/010-insights/spec.md",
    search: ".kiro/specs/search/requirements.md",
    "0007-queue": "docs/adr/0007-queue.md",
    cache: "docs/adr/cache/README.md",
  };
  const others = [
    "openspec/changes/archive/2025-01-01-old/proposal.md",
    "openspec/changes/add-refunds/specs/billing/spec.md",
    ".kiro/specs/search/design.md",
    "specs/helpers/spec.md",
  ];
  const files = Object.fromEntries([...Object.values(paths), ...others].map((path) => [path, spec("x")]));
  const project = await make({ ...files, "docs/adr/notes.md": "No claim." }, { roots: ["./docs/adr/"] });
  for (const [id, path] of Object.entries(paths)) expect([id, await pathOf(project, id)]).toEqual([id, path]);
  expect(await ownerIds(project, "x")).toHaveLength(15);
  expect(await pathOf(project, "[[Billing]]")).toBe(paths.billing);
  expect(await project.run(["spec", "path"], { id: "cli_api" })).toMatchObject({
    exitCode: 1,
    status: [{ code: "spec_unknown", fix: "Did you mean app_cli_api or old_cli_api?" }],
  });
});

test("plain ADRs have ids and are searched, and never take the name of a spec that claims code", async () => {
  const queue = "docs/adr/0007-use-a-queue.md";
  const files = { [queue]: "Mail is sent in batches.", "docs/a/cache.md": "", "docs/b/cache.md": spec("x") };
  const project = await make(files, { roots: ["docs"] });
  for (const id of ["0007-use-a-queue", "0007", "use-a-queue"]) expect(await pathOf(project, id)).toBe(queue);
  expect(await pathOf(project, "cache")).toBe("docs/b/cache.md");
  const found = await project.run(["spec", "find"], { question: "how is mail batched?" });
  expect(found.data.specs).toEqual([{ id: "0007-use-a-queue", path: queue }]);
});

test.each([
  ["src/a.ts", "src/a.ts", "src/a.tsx"],
  ["src/pay", "src/pay/x/a.ts", "src/payment/a.ts"],
  ["./src/pay/", "src/pay/a.ts", "src/a.ts"],
  ["src\\pay\\a.ts", "src/pay/a.ts", "src/pay/b.ts"],
  ["src/*.ts", "src/deep/a.ts", "lib/src/a.ts"],
  ["src/**/*.ts", "src/a.ts", "src/a.js"],
  ["src/a.ts#Cart.total", "src/a.ts", "src/b.ts"],
  ["C#/Main.cs", "C#/Main.cs", "C/Main.cs"],
  ["app/(shop)/[id]/*", "app/(shop)/[id]/page.tsx", "app/shop/i/page.tsx"],
  ["caf\u00e9", "cafe\u0301/a.ts", "cafe/a.ts"],
])("the claim %s governs %s and not %s", async (claim, governed, other) => {
  const project = await make({ ".spec/a/spec.md": spec(claim) });
  expect([await ownerIds(project, governed), await ownerIds(project, other)]).toEqual([["a"], []]);
});

test("owners are those that a plain reading of each claim gives", async () => {
  const path = (...parts) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  const claims = fc.sample(path("a", "ab", "a-b", "b", "*", "a*", "*b"), { seed: 1, numRuns: 60 });
  const files = fc.sample(path("a", "ab", "a-b", "b", "bb"), { seed: 2, numRuns: 100 });
  const project = await make(Object.fromEntries(claims.map((claim, id) => [`.spec/${id}/spec.md`, spec(claim)])));
  const governs = (claim, file) =>
    file.startsWith(`${claim}/`) || new RegExp(`^${claim.replaceAll("*", ".*")}$`).test(file);
  for (const { path: file, specs } of (await project.run(["spec", "of"], { files })).data.files) {
    const expected = claims.flatMap((claim, id) => (governs(claim, file) ? [String(id)] : []));
    expect([file, specs.map(({ id }) => id).sort()]).toEqual([file, expected.sort()]);
  }
});

test("`owners` gives code to a spec that claims none, and any of its texts but the task list counts as read", async () => {
  const folder = ".kiro/specs/billing";
  const files = {
    "src/pay/a.ts": "",
    [`${folder}/requirements.md`]: "",
    [`${folder}/design.md`]: "",
    [`${folder}/tasks.md`]: "",
  };
  const project = await make(files, { owners: { "src/pay/**": "billing" } });
  const decisionAfter = async (text) => {
    const agent = project.converse();
    await agent.read(`${folder}/${text}`);
    return (await agent.read("src/pay/a.ts")).decision;
  };
  expect([await decisionAfter("tasks.md"), await decisionAfter("design.md")]).toEqual(["deny", "none"]);
});

const clean = "---\ntitle: Café\ncode: src/é.ts\n---\nText.\n";
test.each([
  ["a BOM and CRLF", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
  ["Windows-1252", Buffer.from(clean, "latin1")],
  ["blank lines and capitals", `\n${clean.replace("code", "\nCode")}`],
  ["a list on one line", clean.replace("src/é.ts", "a.ts, src/é.ts")],
])("a spec saved with %s reads as a clean one", async (_, content) => {
  expect(await ownerIds(await make({ ".spec/a/spec.md": content }), "src/é.ts")).toEqual(["a"]);
});

describe("a change to the specs counts from the next event", () => {
  const move = (project, from, to) => renameSync(join(project.root, from), join(project.root, to));
  const changes = [
    [
      "added below a leaf",
      "refunds",
      (project) => project.write({ ".spec/shop/billing/refunds/spec.md": spec("lib") }),
    ],
    ["added to an empty folder", "empty", (project) => project.write({ ".spec/empty/spec.md": spec("lib") })],
    ["added in a new format", "k", (project) => project.write({ ".kiro/specs/k/requirements.md": spec("lib") })],
    ["given its first claim", "note", (project) => project.write({ "adr/note.md": spec("lib") })],
    ["moved in", "draft", (project) => move(project, "draft", ".spec/draft")],
    ["switched by a checkout", "billing", (project) => project.git("checkout", "--quiet", "other")],
    [
      "edited in place, with the same size and time",
      "billing",
      (project) => {
        const { atime, mtime } = statSync(join(project.root, BILLING));
        project.write({ [BILLING]: project.read(BILLING).replace("pay/", "lib/") });
        utimesSync(join(project.root, BILLING), atime, mtime);
      },
    ],
  ];

  test.each(changes)("%s", async (_, id, change) => {
    const project = await shop({ roots: ["adr"] }, { "lib/a.ts": "", "adr/note.md": "", "draft/spec.md": spec("lib") });
    mkdirSync(join(project.root, ".spec/empty"));
    project.git("checkout", "--quiet", "-b", "other");
    project.write({ [BILLING]: spec("lib") });
    project.git("commit", "--all", "--message=Other");
    project.git("checkout", "--quiet", "main");
    // Only files that have stood still for a moment are trusted to the cache.
    await wait(30);
    const agent = project.converse();
    expect((await agent.read("lib/a.ts")).decision).toBe("none");
    change(project);
    expect((await agent.read("lib/a.ts")).reason).toContain(`governed by ${id} `);
  });

  const closer = spec("pay/a.ts");
  test.each([
    ["loses the file to another", "login", (project) => project.write({ [BILLING]: "", [LOGIN]: spec("pay") })],
    ["is moved", "money", (project) => move(project, ".spec/shop/billing", ".spec/shop/money")],
    ["gains a closer child", "a", (project) => project.write({ ".spec/shop/billing/a/spec.md": closer })],
    ["gains a closer sibling", "a", (project) => project.write({ ".spec/shop/a/spec.md": closer })],
    ["is outdone by an agent's edit", "note", (project) => project.converse().write("adr/note.md", closer)],
    ["is outdone by the user's edit of another", "login", (project) => project.write({ [LOGIN]: closer })],
    ["is outdone by a checkout", "login", (project) => project.git("checkout", "--quiet", "other")],
  ])("when the spec that the agent has read %s", async (_, id, change) => {
    const project = await shop({ roots: ["adr"], gate: "off" }, { "adr/note.md": "" });
    project.git("checkout", "--quiet", "-b", "other");
    project.write({ [LOGIN]: closer });
    project.git("commit", "--all", "--message=Other");
    project.git("checkout", "--quiet", "main");
    await wait(30);
    const agent = project.converse();
    await agent.read(BILLING);
    expect((await agent.read("pay/a.ts")).context).toBe("");
    await change(project);
    expect((await agent.read("pay/a.ts")).context).toContain(`governed by ${id} `);
  });

  test("in a large tree too, for a file that has an owner already", async () => {
    const many = Array.from({ length: 520 }, (_, id) => [`.spec/many/n${id}/spec.md`, spec(`lib/${id}.ts`)]);
    const project = await shop({}, Object.fromEntries(many));
    const claim = (folder, path = "pay/a.ts") => ({ [`.spec/${folder}/spec.md`]: spec(path) });
    project.git("checkout", "--quiet", "-b", "other");
    project.write(claim("many/n1/switched"));
    project.git("add", "--all");
    project.git("commit", "--message=Other");
    project.git("checkout", "--quiet", "main");
    const steps = [
      ["switched", "pay/a.ts", () => project.git("checkout", "--quiet", "other")],
      ["n2", "auth/c.ts", () => project.write({ ...claim("many/n2", "auth"), [LOGIN]: "" })],
      ["n5", "docs/a.md", () => project.write(claim("many/n5", "docs"))],
      ["beside", "pay/a.ts", () => project.write(claim("many/beside"))],
      ["below", "pay/a.ts", () => project.write(claim("shop/billing/below"))],
      ["written", "pay/a.ts", () => project.converse().write(".spec/many/n3/written/spec.md", spec("pay/a.ts"))],
      ["n6", "pay/a.ts", () => project.write(claim("many/n6"))],
      ["first", "README.md", () => project.write(claim("many/n4/first", "README.md"))],
    ];
    for (const [id, file, change] of steps) {
      await wait(30);
      await project.converse().read(file);
      expect((await project.converse().read(file)).reason).not.toContain(` ${id} (`);
      await change();
      expect((await project.converse().read(file)).reason.split("\n")[0]).toContain(` ${id} (`);
    }
  });

  test("unchanged specs keep their index, and a damaged index is made again", async () => {
    const project = await shop();
    await wait(30);
    await project.converse().read("README.md");
    const index = join(project.root, ".cuecard/cache/spec-pointer/index.json");
    const { ino } = statSync(index);
    await project.converse().read("README.md");
    expect(statSync(index).ino).toBe(ino);
    project.write({ [index]: "{" });
    expect(await ownerIds(project, "pay/a.ts")).toEqual(["billing"]);
  });
});

test("a bad spec costs only itself, and doctor names it", async () => {
  const project = await shop(
    { roots: ["gone"], owners: { lib: "biling" } },
    {
      ".spec/binary/spec.md": "bin\0ary",
      ".spec/huge/spec.md": "x".repeat(2 ** 20 + 1),
      ".spec/open/spec.md": "---\ncode: pay\n",
      ".spec/out/spec.md": spec(["../other", "/etc", "pay/../../x", "README.md"]),
      ".spec/folder/spec.md/inner": "",
      ".spec/link/.keep": "",
    },
  );
  symlinkSync("spec.md", join(project.root, ".spec/link/spec.md"));
  symlinkSync("..", join(project.root, ".spec/shop/loop"));
  const diagnostics = await project.check();
  expect(findings(diagnostics)).toEqual([
    "spec_unreadable .spec/binary/spec.md",
    "spec_unreadable .spec/folder/spec.md",
    "spec_unreadable .spec/huge/spec.md",
    "spec_unreadable .spec/link/spec.md",
    "spec_malformed .spec/open/spec.md",
    ...Array(3).fill("spec_claim_outside .spec/out/spec.md"),
    "spec_unknown plugins.spec-pointer.owners",
    "spec_root_missing plugins.spec-pointer.roots.0",
    "spec_coverage plugins.spec-pointer",
  ]);
  expect(diagnostics.at(-3).fix).toBe("Did you mean billing?");
  expect([await ownerIds(project, "pay/a.ts"), await ownerIds(project, "README.md")]).toEqual([["billing"], ["out"]]);
});

test("doctor is content with a sound tree, and says when there is none", async () => {
  expect(await (await shop()).check()).toMatchObject([{ code: "spec_coverage", severity: "info" }]);
  expect(await (await make({})).check()).toMatchObject([{ code: "spec_none", severity: "info" }]);
});
