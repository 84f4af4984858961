import { readFileSync } from "node:fs";
import { setTimeout as wait } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { make, spec, texts } from "./shop.ts";

const FEATURE = "specs/001-albums";
const specsFor = async (project, file) => (await project.run(["spec", "of"], { files: [file] })).data.files[0].specs;
const idsFor = async (project, file) => (await specsFor(project, file)).map(({ id }) => id);
const withTasks = (tasks, files = {}, options = {}) =>
  make({ [`${FEATURE}/spec.md`]: "Photos are grouped.", [`${FEATURE}/tasks.md`]: tasks, ...files }, options);

describe("a spec with no claims covers", () => {
  test.each([
    ["- [x] T001 Create the model in src/store/photo.py.", "src/store/photo.py", "lib/store/photo.py"],
    ["在`src/照片/模型.ts`中创建模型", "src/照片/模型.ts", "src/照片/视图.ts"],
    ["在src/store/photo.py中创建模型", "src/store/photo.py", "src/store/video.py"],
    ["See [the model](../../src/store/photo.py#L3).", "src/store/photo.py", "src/store/photo.go"],
    ["Edit `src\\store\\Photo.cs:12`", "src/store/Photo.cs", "src/view/Photo.cs"],
    ["Edit **store/photo.py**", "backend/store/photo.py", "backend/restore/photo.py"],
    ["Edit `/home/me/shop/src/photo.py`", "src/photo.py", "photo.py"],
    ["Edit `src/main/.../store/Photo.java`", "src/main/java/shop/store/Photo.java", "src/main/Photo.java"],
    ["Edit app/(shop)/[id]/page.tsx", "app/(shop)/[id]/page.tsx", "app/page.tsx"],
    ["Edit `src/{photo,video}.ts`", "src/video.ts", "src/audio.ts"],
    ["Edit `src/gallery/**/*.ts`", "src/gallery/deep/a.ts", "src/a.ts"],
    ["Implement the PhotoStore class", "src/photo_store.py", "src/photo.py"],
    ["Create `photo-store.ts`", "test/photo-store.test.ts", "test/store.test.ts"],
    ["```\nsrc/\n├── store/\n│   └── index.ts  # new\n└── main.ts\n```", "src/store/index.ts", "src/store/other.ts"],
    ["Edit src/a.ts. \nDo not touch src/b.ts.", "src/a.ts", "src/b.ts"],
    ["Edit src/a.ts, package.json and index.ts under src/", "src/a.ts", "src/index.ts"],
    ["Edit config/photos.yaml and ./package.json", "config/photos.yaml", "package.json"],
    ["Nothing is named.", "src/albums/list.ts", "node_modules/albums/list.ts"],
  ])("with the task %j: %s and not %s", async (tasks, covered, other) => {
    const project = await withTasks(tasks);
    expect(await specsFor(project, covered)).toEqual([{ id: "albums", path: `${FEATURE}/spec.md`, inferred: true }]);
    expect(await specsFor(project, other)).toEqual([]);
  });

  test.each([
    ["CRLF and a BOM", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["decomposed accents", (text) => text.normalize("NFD")],
  ])("what a task list saved with %s names", async (_, save) => {
    const project = await withTasks(save("# Tasks\n- [ ] Create src/café.ts\n"));
    expect(await idsFor(project, "src/café.ts")).toEqual(["albums"]);
  });

  test("what a Kiro design, an ADR or an archived OpenSpec change names", async () => {
    const archived = "openspec/changes/archive/2025-01-01-add-refunds";
    const files = {
      ".kiro/specs/user-authentication/requirements.md": "Auth.",
      ".kiro/specs/user-authentication/design.md": "Tokens are kept by `lib/vault.ts`.",
      "adr/0007-batching.md": "We send mail from `lib/mailer.ts`.",
      "openspec/specs/billing/spec.md": "",
      "openspec/specs/search/spec.md": "",
      [`${archived}/tasks.md`]: "- [x] 1.1 Write lib/refund.ts",
      [`${archived}/specs/billing/spec.md`]: "",
    };
    const project = await make(files, { roots: ["adr"] });
    const found = [];
    for (const name of ["vault", "auth/a", "mailer", "refund"]) found.push(await idsFor(project, `lib/${name}.ts`));
    expect(found).toEqual([["user-authentication"], ["user-authentication"], ["0007-batching"], ["billing"]]);
  });

  test("a file that was added with it or changed with it twice, but not once or in the first commit", async () => {
    const project = await withTasks("", { "a.ts": "", "b.ts": "", "c.ts": "" });
    const commit = (...files) => {
      project.write(
        Object.fromEntries([`${FEATURE}/tasks.md`, ...files].map((file) => [file, `${files.length} changed`])),
      );
      project.git("add", "--all");
      project.git("commit", "--message=Work");
    };
    commit("a.ts", "b.ts");
    expect(await idsFor(project, "a.ts")).toEqual([]);
    commit("a.ts", "新.ts", "d.ts");
    const found = [];
    for (const file of ["a.ts", "新.ts", "b.ts", "c.ts"]) found.push(await idsFor(project, file));
    expect(found).toEqual([["albums"], ["albums"], [], []]);
  });

  test("a file that it creates, ahead of a spec that only uses it", async () => {
    const later = { "specs/002-sharing/spec.md": "Reuse the existing src/photo.ts." };
    expect((await idsFor(await withTasks("Create src/photo.ts", later), "src/photo.ts"))[0]).toBe("albums");
  });

  test("no source file merely because upkeep touched it", async () => {
    const text = "Tidy src/a.ts and ci/lint.yaml";
    const project = await make({ "openspec/specs/code-quality/spec.md": text });
    expect([await idsFor(project, "src/a.ts"), await idsFor(project, "ci/lint.yaml")]).toEqual([[], ["code-quality"]]);
    project.write({ "openspec/specs/image-quality/spec.md": text });
    expect(await idsFor(project, "src/a.ts")).toEqual(["image-quality"]);
  });

  test("a file from the moment that its tasks name it, until they no longer do", async () => {
    const project = await withTasks("");
    for (const [tasks, ids] of [
      ["", []],
      ["Create src/a.ts", ["albums"]],
      ["Create src/b.ts", []],
    ]) {
      project.write({ [`${FEATURE}/tasks.md`]: tasks });
      expect(await idsFor(project, "src/a.ts")).toEqual(ids);
    }
  });
});

test.each([
  ["the spec claims other code", { [`${FEATURE}/spec.md`]: spec("lib") }, {}, []],
  ["the spec claims nothing on purpose", { [`${FEATURE}/spec.md`]: "---\ncode: []\n---\n" }, {}, []],
  ["`owners` claims other code for it", {}, { owners: { lib: "albums" } }, []],
  ["another spec claims the file", { ".spec/store/spec.md": spec("src") }, {}, ["store"]],
  ["`infer` is off", {}, { infer: false }, []],
])("nothing is inferred when %s", async (_, files, options, ids) => {
  expect(await idsFor(await withTasks("Create src/a.ts", files, options), "src/a.ts")).toEqual(ids);
});

describe("an inferred claim", () => {
  const create = () =>
    withTasks("Create src/a.ts, src/b.ts", { "src/a.ts": "", "src/c.ts": "" }, { stop: "block", uncovered: true });
  const line = ({ root }, file) => `${file} is probably covered by albums (${root}/${FEATURE}/spec.md).`;

  test("brings one line, and never refuses a read, blocks a stop or fails a check", async () => {
    const project = await create();
    const agent = project.converse();
    await agent.start();
    const read = await agent.read("src/a.ts");
    expect([read.decision, texts(read)]).toEqual(["none", [line(project, "src/a.ts")]]);
    expect(texts(await agent.read("src/b.ts"))).toEqual([]);
    expect(texts(await agent.write("src/a.ts", "1"))).toEqual([]);
    const stop = await agent.stop();
    expect([stop.objection, stop.messages]).toEqual([undefined, []]);
    expect(await project.run(["spec", "check"], { strict: true })).toMatchObject({ status: [], exitCode: 0 });
  });

  test("brings its line at an edit too, unless the agent has read the spec", async () => {
    const project = await create();
    const [writer, reader] = [project.converse(), project.converse()];
    await Promise.all([writer.start(), reader.start()]);
    expect(texts(await writer.write("src/b.ts"))).toEqual([line(project, "src/b.ts")]);
    await reader.read(`${FEATURE}/spec.md`);
    expect(texts(await reader.read("src/a.ts"))).toEqual([]);
  });

  test("comes from a later hook where one hook has no time to read every spec", async () => {
    const notes = Array.from({ length: 30 }, (_, count) => [`${FEATURE}/note-${count}.md`, ""]);
    const project = await withTasks("Create src/a.ts", Object.fromEntries(notes));
    const agent = project.converse();
    await agent.start();
    // Only files that have stood still for a moment are trusted to the cache.
    await wait(30);
    let now = performance.now();
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 50));
    onTestFinished(() => clock.mockRestore());
    const lines = [];
    for (let count = 0; count < 10; count++) lines.push(texts(await agent.read("src/a.ts")));
    expect([lines[0], lines.flat()]).toEqual([[], [line(project, "src/a.ts")]]);
  });

  test.each([true, false])("is counted by doctor, with git: %s", async (hasGit) => {
    const project = await create();
    if (!hasGit) project.write({ ".git": null });
    expect(await project.check()).toMatchObject([
      { code: "spec_coverage", message: "1 of 2 source files have a spec: 0 claimed and 1 inferred." },
    ]);
  });
});

describe("spec suggest", () => {
  const sources = ["src/a.ts", "src/c.ts", "src/albums/x.ts", "src/albums/y.ts", "src/albums/z.ts"];
  const create = async (config) => {
    const project = await withTasks("Create src/a.ts", Object.fromEntries(sources.map((path) => [path, ""])));
    project.write({ "cuecard.yaml": config });
    return project;
  };
  const entries = (indent) => `\n${indent}"src/a.ts": "albums"\n${indent}"src/albums": "albums"`;
  const flow = '"src/a.ts":"albums","src/albums":"albums"';
  const BARE = "# Café\nplugins:\n  spec-pointer: # on\n\n# The end\n";
  const FILLED = `# Café\nplugins:\n  spec-pointer: # on\n    owners:${entries("      ")}\n\n# The end\n`;

  test("prints the claims, a whole directory as one, and writes nothing", async () => {
    const project = await create(BARE);
    const { data, text } = await project.run(["spec", "suggest"]);
    expect(data).toEqual({ owners: { "src/a.ts": "albums", "src/albums": "albums" }, written: null });
    expect(text).toContain(`\nowners:${entries("  ")}`);
    expect(project.read("cuecard.yaml")).toBe(BARE);
  });

  test.each([
    [BARE, FILLED],
    ["plugins:\n  spec-pointer: true", `plugins:\n  spec-pointer:\n    owners:${entries("      ")}`],
    [
      "plugins:\n    spec-pointer:\n        gate:   once # why\n\n# Next\nversion: 1\n",
      `plugins:\n    spec-pointer:\n        gate:   once # why\n        owners:${entries("          ")}\n\n# Next\nversion: 1\n`,
    ],
    [
      "plugins:\n  spec-pointer:\n    owners:\n      x: [gone] # old\n    # Next\n    gate: once\n",
      `plugins:\n  spec-pointer:\n    owners:\n      x: [gone] # old${entries("      ")}\n    # Next\n    gate: once\n`,
    ],
    ["plugins:\n  spec-pointer: { owners: {} }\n", `plugins:\n  spec-pointer: { owners: {${flow}} }\n`],
    ["plugins: { spec-pointer: { gate: once } }", `plugins: { spec-pointer: {"owners":{${flow}}, gate: once } }`],
    ["plugins: { spec-pointer }", `plugins: { spec-pointer: {"owners":{${flow}}} }`],
  ])("--write only adds to %j, after which the claims are real", async (before, after) => {
    const project = await create(before);
    expect((await project.run(["spec", "suggest"], { write: true })).data.written).toBe("cuecard.yaml");
    expect((await project.run(["spec", "suggest"], { write: true })).data.written).toBe(null);
    expect(project.read("cuecard.yaml")).toBe(after);
    expect((await project.converse().read("src/a.ts")).decision).toBe("deny");
  });

  test.each([
    ["a BOM and CRLF", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
    ["Windows-1252", (text) => Buffer.from(text, "latin1")],
  ])("--write keeps a config in %s", async (_, save) => {
    const project = await create(save(BARE));
    await project.run(["spec", "suggest"], { write: true });
    expect(readFileSync(`${project.root}/cuecard.yaml`)).toEqual(save(FILLED));
  });

  test("--write refuses to change options that come from an alias", async () => {
    const config = "plugins:\n  other: &on true\n  spec-pointer: *on\n";
    const project = await create(config);
    const { status } = await project.run(["spec", "suggest"], { write: true });
    expect([status[0].code, project.read("cuecard.yaml")]).toEqual(["spec_owners_unwritable", config]);
  });
});
