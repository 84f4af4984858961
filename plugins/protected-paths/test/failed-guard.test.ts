import { createProject } from "@cuecard/testkit";
import { expect, test } from "vitest";
import protectedPaths from "../src/index.ts";

test("when the guard fails, a read of a secret asks and any other read passes", async () => {
  const broken = {
    ...protectedPaths,
    guard() {
      throw new Error("Broken.");
    },
  };
  const paths = ["vendor/**", ...[".env", "/keys/", "*.pem"].map((pattern) => ({ pattern, read: "ask" }))];
  const project = await createProject({
    plugins: [broken],
    config: { plugins: { "protected-paths": { paths } } },
    files: { ".env": "A=1", "api/.env": "A=1", "keys/a": "1", "a.PEM": "1", "vendor/a": "1", "src/keys/a": "1" },
  });
  const agent = project.converse();
  expect((await agent.read(".env")).reason).toBe(
    "The guard of cuecard's plugin protected-paths failed, and this may show a secret file.",
  );
  const expected = {
    "cat api/.env": "ask",
    "cat keys/a": "ask",
    "head a.PEM": "ask",
    "grep -r A .": "ask",
    "cat vendor/a src/keys/a": "none",
    "wc -l .env": "none",
    "rg A": "none",
    ls: "none",
  };
  const decisions = {};
  for (const command of Object.keys(expected)) decisions[command] = (await agent.shell(command)).decision;
  expect(decisions).toEqual(expected);
});
