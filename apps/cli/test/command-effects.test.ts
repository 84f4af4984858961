import { CLI_COMMANDS } from "@cuecard/runtime";
import { expect, test } from "vitest";
import { sandbox } from "./support/sandbox.ts";

const JIRA = `const command = (word, effect) => ({ path: ["jira", word], description: "A.", access: "tool", effect, run: () => ({}) });
  export default { name: "jira", apiVersion: 1,
    commands: async () => [command("show", "none"), command("sync", "changes"), command("other")] };`;

test("plan mode judges each cuecard command by the effect that it declares", () => {
  const plugins = { "plan-mode": null, todos: null, "spec-pointer": null, openspec: null, "./jira.mjs": null };
  const box = sandbox({ "cuecard.yaml": { plugins }, "jira.mjs": JIRA });
  box.cli(["plan", "on"]);
  const expected = {
    "jira show": "none",
    "jira sync": "deny",
    "jira other": "ask",
    "dispatch --print -- --help": "deny",
    "dispatch --help": "none",
    "todo add x": "none",
    "openspec list": "none",
    "openspec archive a": "deny",
    init: "deny",
  };
  const decide = (words: string) => [words, box.json("explain", "--shell", `cuecard ${words}`).decision];
  expect(Object.fromEntries(Object.keys(expected).map(decide))).toEqual(expected);
});

test.each([
  ["state", "none"],
  ["tree", "deny"],
])("with location: %s, building the map in plan mode meets %s", (location, decision) => {
  const box = sandbox({ "cuecard.yaml": { plugins: { "plan-mode": null, "project-map": { location } } } });
  box.cli(["plan", "on"]);
  const decide = (word: string) => box.json("explain", "--shell", `cuecard map ${word}`).decision;
  expect(["init", "update", "status"].map(decide)).toEqual([decision, decision, "none"]);
});

test("every command of the CLI's own is declared", () => {
  const listed = sandbox()
    .json("--help")
    .commands.map(({ path }) => path[0]);
  const declared = CLI_COMMANDS.map(({ path }) => path[0]);
  expect(listed.filter((word) => !declared.includes(word))).toEqual(["openspec"]);
});
