import { createProject } from "@cuecard/testkit";
import { expect, test } from "vitest";
import specPointer from "../src/index.ts";
import { texts } from "./shop.ts";

const FILES = {
  "specs/001-albums/spec.md": "",
  "specs/001-albums/plan.md": "",
  "specs/001-albums/tasks.md": "- [X] T001 Set up\r\n```\r\n- [ ] A sample\r\n```\r\n- [ ] T002 Write the model\r\n",
  "specs/002-sharing/spec.md": "",
};
const create = (files = {}, env = {}) => createProject({ files: { ...FILES, ...files }, plugins: [specPointer], env });
const albums = ({ root }, progress = "1 of 2 tasks done. Next: T002 Write the model") =>
  `001-albums: ${progress}\nRead in ${root}/specs/001-albums/: spec.md, plan.md, tasks.md`;
const sharing = ({ root }) =>
  `002-sharing: no tasks yet. Next: write plan.md\nRead in ${root}/specs/002-sharing/: spec.md`;

test.each([
  ["the branch", "001-albums", {}, {}],
  ["the branch's number", "feature/001-other-words", {}, {}],
  ["feature.json", "002-sharing", { ".specify/feature.json": '{ "feature_directory": "specs/001-albums" }' }, {}],
  ["the branch, past a damaged feature.json", "001-albums", { ".specify/feature.json": "{" }, {}],
  ["SPECIFY_FEATURE", "002-sharing", {}, { SPECIFY_FEATURE: "001-albums" }],
  ["being the only one", "work", { "specs/002-sharing": null }, {}],
])("the feature chosen by %s gets a block, which returns after a compaction", async (_, branch, files, env) => {
  const project = await create(files, env);
  project.git("checkout", "--quiet", "-b", branch);
  const agent = project.converse();
  expect(texts(await agent.start())).toEqual([albums(project)]);
  expect(texts(await agent.read("README.md"))).toEqual([]);
  expect(texts(await agent.subagent().start())).toEqual([]);
  expect(texts(await agent.compact())).toEqual([albums(project)]);
});

test("the block follows a prompt, a write and a switch of branch, and goes with its feature", async () => {
  const project = await create();
  const agent = project.converse();
  expect(texts(await agent.start())).toEqual([]);
  expect(texts(await agent.prompt("Go on with 002-sharing."))).toEqual([sharing(project)]);
  expect(texts(await agent.write("specs/001-albums/tasks.md", "- [x] T001"))).toEqual([
    albums(project, "1 of 1 tasks done."),
  ]);
  const checkOut = () => project.git("checkout", "--quiet", "-b", "002-sharing");
  expect(texts(await agent.shell("git checkout -b 002-sharing", checkOut))).toEqual([sharing(project)]);
  project.write({ specs: null });
  expect((await agent.prompt("go")).blocks).toMatchObject([{ change: "withdrawn" }]);
});

test("a finished feature that nobody has named is one line", async () => {
  const project = await create({ "specs/001-albums/tasks.md": "- [x] T001" }, { SPECIFY_FEATURE: "001-albums" });
  expect(texts(await project.converse().start())).toEqual(["001-albums: 1 of 1 tasks done."]);
});

test("tasks that were pasted with no-break spaces are counted", async () => {
  const tasks = "- [x] T001 Set up\n- [ ] T002 Write the model\n".replaceAll(" ", "\u00a0");
  const project = await create({ "specs/001-albums/tasks.md": tasks, "specs/002-sharing": null });
  expect(texts(await project.converse().start())).toEqual([albums(project)]);
});
