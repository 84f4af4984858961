import { expect, test } from "vitest";
import { mapped, run } from "./shop.ts";

const WRAPPED = [
  [
    "store.ts",
    "export const potStore = {\n  findPot(id) {},\n  savePot: async (id) => id,\n  limit: 3,\n  admin: { dropPot: function () {} },\n};",
    [
      "const potStore (line 1)",
      "potStore: findPot(id) (line 2)",
      "potStore: savePot: async (id) (line 3)",
      "potStore: dropPot: function () (line 5)",
    ],
  ],
  ["exports.js", "module.exports = {\n  open(path) {\n    const inner = () => 1;\n  },\n};", ["open(path) (line 2)"]],
  [
    "tabs.js",
    "(function ($) {\n  var count = 0;\n  $.fn.foldTabs = function () {\n    count++;\n  };\n  function openTab(name) {}\n})(jQuery);",
    ["$.fn.foldTabs = function () (line 3)", "function openTab(name) (line 6)"],
  ],
  [
    "umd.js",
    "(function (root, factory) {\n  root.x = factory();\n}(this, function () {\n  class Widget {}\n}));",
    ["class Widget (line 4)"],
  ],
  ["amd.js", 'define([\n  "a",\n], function (a) {\n  const draw = () => a;\n});', ["const draw = () (line 4)"]],
  ["block.js", "if (a) {\n  run();\n} else if (b) {\n  function fallBack() {}\n}", ["function fallBack() (line 4)"]],
  [
    "suite.js",
    'function setUp() {}\ndescribe("a", () => {\n  function helper() {}\n});',
    ["function setUp() (line 1)"],
  ],
  ["with.py", "with lock:\n    def take(): pass\n", ["def take() (line 2)"]],
  ["patch.rb", "Order.class_eval do\n  def total\n    1\n  end\nend", ["def total (line 2)"]],
  ["boot.php", "<?php\n(function () {\n    function boot() {}\n})();", ["function boot() (line 3)"]],
  [
    "gate.rs",
    "cfg_if! {\n    if #[cfg(unix)] {\n        pub fn sync() {}\n    } else {\n        pub fn flush() {}\n    }\n}",
    ["pub fn sync() (line 3)", "pub fn flush() (line 5)"],
  ],
  ["install.sh", "{\n  fetch() { :; }\n}\n", ["fetch() (line 2)"]],
  [
    "Cart.svelte",
    '<!-- <script>function gone() {}</script> -->\n<script lang="ts" generics="T extends A<B>">\n  function add(item: T): void {}\n</script>\n<p>{add}</p>',
    ["function add(item: T): void (line 3)"],
  ],
  [
    "Menu.vue",
    "<template><p /></template>\n<script>\nexport default {\n  methods: {\n    toggle() {},\n  },\n};\n</script>",
    ["toggle() (line 5)"],
  ],
];

const WRONG_PURPOSES = [
  ["marker.py", "# PYTHON_ARGCOMPLETE_OK\n"],
  ["note.py", "# Compatibility Note: this must stay importable by old versions.\n"],
  ["warning.py", "# WARNING: keep the order of these.\n"],
  ["code.py", "# from shop import cart\n"],
  ["heading.py", "# Standard library imports\n"],
  ["shift-jis.py", Buffer.from("2320c0d08cb68dc78c768e5a82cc8f88979d0a", "hex")],
  ["kanji.py", Buffer.from("232093fa967b8cea0a", "hex")],
  ["cyrillic.py", Buffer.from("2320cff0e8e2e5f220ece8f00a", "hex")],
];

const filler = Array.from({ length: 14 }, (_, index) => `export const option${index} = () => 1;`).join("\n");
const shared = mapped({
  ...Object.fromEntries(WRAPPED.map(([name, source], index) => [`wrapped${index}/${name}`, source])),
  ...Object.fromEntries(
    WRONG_PURPOSES.map(([name, head]) => [
      `purposes/${name}`,
      Buffer.concat([Buffer.from(head), Buffer.from("A = 1")]),
    ]),
  ),
  "right/entry.py": '# PYTHON_ARGCOMPLETE_OK\n"""The entry point."""\nA = 1',
  "right/japanese.py": "# 在庫を計算する。\nA = 1",
  "right/several.ts": "/** Rounds a price. */\nexport function round() {}\nexport function sum() {}",
  "ui/App.vue": '<script setup lang="ts">\nimport Row from "./Row.svelte";\nconst open = () => 1;\n</script>',
  "ui/Row.svelte": "<p>Row</p>",
  "core/config.ts": `${filler}\nexport function resolveConfig() {\n${"  step();\n".repeat(80)}}`,
  "app/main.ts": 'import { resolveConfig } from "../core/config.ts";',
  ...Object.fromEntries(
    [0, 1, 2, 3].map((index) => [`test/t${index}.ts`, `import "../core/config.ts";\n${filler.match(/option\d+/g)}`]),
  ),
});
const show = async (directory) => (await run(await shared, "show", { directory })).data.detail.split("\n").slice(1);

test.each(WRAPPED.map((row, index) => [...row, index]))(
  "the definitions in %s are listed with their lines",
  async (name, _, expected, index) => {
    expect(await show(`wrapped${index}`)).toEqual([`- ${name}`, ...expected.map((line) => `  - ${line}`)]);
  },
);

test("a component's imports lead to other components", async () => {
  expect((await show("ui"))[0]).toBe("- App.vue (uses ./Row.svelte)");
});

test("a marker, a remark, code or text in an unknown encoding is no purpose", async () => {
  const headings = (await show("purposes")).filter((line) => line.startsWith("- "));
  expect(headings).toEqual(WRONG_PURPOSES.map(([name]) => `- ${name}`).sort());
});

test("a purpose is found past a marker, in any script, and is not one function's comment", async () => {
  const headings = (await show("right")).filter((line) => line.startsWith("- "));
  expect(headings).toEqual(["- entry.py: The entry point.", "- japanese.py: 在庫を計算する。", "- several.ts"]);
});

test("the function that does a file's work comes before the small ones that tests call", async () => {
  const { detail } = (await run(await shared, "show")).data;
  expect(detail).toContain("- core/config.ts: resolveConfig, ");
});
