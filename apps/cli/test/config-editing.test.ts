import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "./support/sandbox.ts";

const PLAIN = "# Café\nplugins:\n  todos: # mine\n\nblocks: []\n";
const ADDED = "# Café\nplugins:\n  todos: # mine\n  rules:\n\nblocks: []\n";

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
const SAVED_AS = {
  CRLF: (text: string) => Buffer.from(text.replaceAll("\n", "\r\n")),
  CR: (text: string) => Buffer.from(text.replaceAll("\n", "\r")),
  "UTF-8 with a BOM": (text: string) => Buffer.from(`\ufeff${text}`),
  "UTF-16": utf16,
  "big-endian UTF-16": (text: string) => utf16(text).swap16(),
  "Windows-1252": (text: string) => Buffer.from(text, "latin1"),
};

test.each(Object.entries(SAVED_AS))("a config saved as %s stays so", (_, save) => {
  const box = sandbox({ "cuecard.yaml": save(PLAIN) }, { git: false });
  const bytes = () => readFileSync(join(box.root, "cuecard.yaml"));
  box.cli(["add", "rules"]);
  expect(bytes()).toEqual(save(ADDED));
  box.cli(["remove", "rules"]);
  expect(bytes()).toEqual(save(PLAIN));
});

test.each([
  ["no last line end", "plugins:\n    todos:", "plugins:\n    todos:\n    rules:"],
  ["a no-break space", "version:\u00a01\nplugins:\n", "version:\u00a01\nplugins:\n  rules:\n"],
  ["no plugin", "plugins: # none\nversion: 1\n", "plugins: # none\n  rules:\nversion: 1\n"],
  [
    "options, one commented out",
    "plugins:\n  todos:\n    limit: 3 # few\n    # limit: 4\n  # plan-mode:\n",
    "plugins:\n  todos:\n    limit: 3 # few\n    # limit: 4\n  rules:\n  # plan-mode:\n",
  ],
  ["a flow map", "plugins: { todos: {} } # a\n", 'plugins: { todos: {}, "rules": null } # a\n'],
  ["an empty flow map", "plugins: {}\n", 'plugins: {"rules": null}\n'],
  [
    "JSON",
    '{\n  "plugins": {\n    "todos": null\n  }\n}\n',
    '{\n  "plugins": {\n    "todos": null,\n    "rules": null\n  }\n}\n',
  ],
])("add and remove keep the layout of a config with %s", (_, before, after) => {
  const box = sandbox({ "cuecard.yaml": before }, { git: false });
  box.cli(["add", "rules"]);
  expect(box.read("cuecard.yaml")).toBe(after);
  box.cli(["remove", "rules"]);
  expect(box.read("cuecard.yaml")).toBe(before);
});

test.each([
  ["", [], "plugins:\n  todos:\n"],
  ["# Nothing yet.", [], "# Nothing yet.\nplugins:\n  todos:\n"],
  [
    "blocks:\n  - name: A\n    content: |\n      b\n\n# End\n",
    [],
    "blocks:\n  - name: A\n    content: |\n      b\nplugins:\n  todos:\n\n# End\n",
  ],
  ["plugins:\n  todos: false # later\n", [], "plugins:\n  todos: # later\n"],
  ["plugins:\n  todos: # mine\n", ["limit=3"], "plugins:\n  todos: # mine\n    limit: 3\n"],
  ["plugins:\n  todos:\n    limit: 9 # many\n", ["limit=3"], "plugins:\n  todos:\n    limit: 3 # many\n"],
])("add todos edits %j", (before, options, after) => {
  const box = sandbox({ "cuecard.yaml": before }, { git: false });
  box.cli(["add", "todos", ...options.flatMap((option) => ["--option", option])]);
  expect(box.read("cuecard.yaml")).toBe(after);
});

test("an option's text stays text", () => {
  const box = sandbox({ "cuecard.yaml": PLAIN, "p.mjs": 'export default { name: "p", apiVersion: 1 };' });
  const text = "a: b # c\nenabled: false";
  box.cli(["add", "./p.mjs", "--option", `note=${text}`, "--option", "zip=01234", "--option", "list=[a, b]"]);
  expect(box.json("plugins").plugins[1].options).toEqual({ note: text, zip: "01234", list: ["a", "b"] });
});

test.each([
  ["plugins:\n  todos: [\n", "config_syntax"],
  ["plugins:\n  todos: &few { limit: 3 }\n  background-work: *few\n", "config_uneditable"],
])("remove leaves %j alone", (config, code) => {
  const box = sandbox({ "cuecard.yaml": config }, { git: false });
  expect(box.json("remove", "todos").status).toMatchObject([{ code }]);
  expect(box.read("cuecard.yaml")).toBe(config);
});
