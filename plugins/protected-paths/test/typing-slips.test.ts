import { createProject } from "@cuecard/testkit";
import { expect, test } from "vitest";
// Loaded ahead, since compiling it on a busy machine would use up the two seconds of the first hook.
import "../src/guard.ts";
import plugin from "../src/index.ts";

async function setUp(yaml, files = {}) {
  const config = `plugins:\n  protected-paths:\n    paths: ${yaml}\n`;
  const project = await createProject({ files: { ...files, "cuecard.yaml": config }, plugins: [plugin], git: false });
  const isOurs = ({ code }) => code === "protected_pattern_ineffective";
  const agent = project.converse();
  return {
    atStart: (await agent.start()).diagnostics.filter(isOurs),
    byDoctor: (await project.check()).filter(isOurs),
    decide: async (path) => (await agent.send({ kind: "before-tool", action: { writes: [path] } })).decision,
  };
}

test.each([
  "[“.env”, ‘secrets/**’]",
  "[“.env, secrets/**”]",
  `['".env"', "\\u200bsecrets/**"]`,
  "\n      - .env, secrets/**",
  "\n      - .env,secrets/**",
  "\n      - .env; secrets/**",
  "\n      - .env secrets/**",
  "\n      - .env\n        - secrets/**",
  '\n      - .env\n          - "secrets/**"',
  "\n      - .env\n       -secrets/**",
  "\n      - .env\n        secrets/**",
])("%j is read as meant, and named by doctor and at the start", async (yaml) => {
  const { atStart, byDoctor, decide } = await setUp(yaml);
  expect([await decide(".env"), await decide("secrets/a"), await decide("src/a")]).toEqual(["ask", "ask", "none"]);
  expect(byDoctor[0]?.target).toBe("plugins.protected-paths.paths.0");
  expect(atStart).toEqual(byDoctor);
});

test.each([
  ["'^secrets/.*$'", "regular expression"],
  ["'$HOME/.ssh'", "not relative"],
  ["/home/someone/project/a", "not relative"],
  ["a/../b", "not relative"],
  ["'logs/[0-9'", "not closed"],
  ["'*.(pem|key)'", "has a choice"],
  ["'#notes'", "is a comment"],
  ["'.env # keys'", "comment inside"],
  ["./", "matches nothing"],
  ["vault/, '!vault/README.md'", "covers the whole directory"],
])("%s is named", async (item, problem) => {
  const { atStart } = await setUp(`[${item}]`);
  expect(atStart.map(({ message }) => message)).toEqual([expect.stringContaining(problem)]);
});

test("real names with spaces, commas and dashes are left as they are", async () => {
  const yaml = `["Q1, Q2 - final.pdf", "a - b/**", "My Documents/**", "docs/it's new.md", "# a heading", "app/(admin)/**", "a//b"]`;
  const { byDoctor, decide } = await setUp(yaml, { "Q1, Q2 - final.pdf": "", "a - b/c": "" });
  expect(byDoctor).toEqual([]);
  expect([await decide("a - b/c"), await decide("a/b"), await decide("final.pdf")]).toEqual(["ask", "ask", "none"]);
});
