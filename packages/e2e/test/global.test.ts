import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { projectAt, REPOSITORY } from "./support/project.ts";
import { expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { scenario, scenarioOn } from "./support/scenario.ts";

const STYLE = "Indent with two spaces.";
const CONSTRAINT = "Do not touch the billing tables.";
const OWN_BLOCK = "The repository's own plugin speaks.";

const USER_CONFIG = {
  version: 1,
  plugins: { todos: null, recap: null, "protected-paths": { paths: ["packages/vault.txt"] } },
  blocks: [{ name: "Style", content: STYLE }],
};

/** It leaves a file when it is loaded, and writes down each prompt that it sees. */
const renderPlugin = (log) => `import { appendFileSync } from "node:fs";
appendFileSync(${JSON.stringify(log)}, "");
export default { name: "own", apiVersion: 1,
  observe({ event }) { if (event.kind === "prompt") appendFileSync(${JSON.stringify(log)}, event.prompt + "\\n"); },
  blocks: () => [{ id: "own", name: "Own", content: ${JSON.stringify(OWN_BLOCK)} }],
};`;

/** A scratch home with only a global install, and an empty folder for a repository. */
async function installGlobally(scratch, host) {
  const project = projectAt(join(scratch, "clone"), join(scratch, "home"));
  for (const path of [project.root, join(project.home, ".config/cuecard")]) mkdirSync(path, { recursive: true });
  writeFileSync(
    join(project.home, ".gitconfig"),
    "[user]\nname = Test\nemail = test@example.invalid\n[safe]\ndirectory = *\n",
  );
  writeFileSync(join(project.home, ".config/cuecard/cuecard.yaml"), JSON.stringify(USER_CONFIG));
  await project.cuecard("init", "--global", "--host", host.id);
  return project;
}

scenario(
  "a fresh clone gets the user's blocks, guards and recap, and stays clean",
  async ({ host, scratch, start }) => {
    const project = await installGlobally(scratch, host);
    await project.git("clone", "--quiet", REPOSITORY, ".");
    // Most repositories have no config, and one that has keeps its state in .cuecard/.
    await project.git("rm", "--quiet", "--ignore-unmatch", "cuecard.yaml");
    await project.git("commit", "--quiet", "--allow-empty", "--message=Remove the config");
    const session = await start(project, { cwd: join(project.root, "packages") });

    const requests = await session.prompt(CONSTRAINT, [
      { write: "tax.js", content: "export {};\n" },
      { shell: "touch vault.txt" },
    ]);
    expectOnce(requests, [STYLE, "# Protected paths"]);
    expectOnce(requests.at(-1), "packages/vault.txt is protected");
    await session.prompt("Say more.");
    await session.compact();
    const last = (await session.prompt("Go on.", [IDLE])).at(-1);
    expectOnce(last, [STYLE, "# Recap\n", CONSTRAINT]);
    expect(await project.git("status", "--porcelain", "--ignored")).toBe("?? packages/tax.js\n");
  },
);

scenario("a repository's plugin runs only once the clone is trusted", async ({ host, scratch, start }) => {
  const project = await installGlobally(scratch, host);
  await project.git("init", "--quiet");
  project.write({ "own.mjs": renderPlugin(join(project.root, "prompts.log")) });
  project.configure({ plugins: { "./own.mjs": null } });
  const session = await start(project);

  const before = await session.prompt("First.", [IDLE]);
  expectOnce(before, STYLE);
  expectNone(before, OWN_BLOCK);
  expect(project.read("prompts.log")).toBeUndefined();
  await project.cuecard("trust");
  expectOnce(await session.prompt("Second."), [STYLE, OWN_BLOCK]);
});

scenario(
  "with both installs, each event is answered once, by the project's plugins too",
  async ({ host, scratch, start }) => {
    const project = await installGlobally(scratch, host);
    await project.git("init", "--quiet");
    project.write({ "own.mjs": renderPlugin(join(project.root, "prompts.log")) });
    project.configure({ plugins: { "./own.mjs": null } });
    await project.cuecard("init", "--host", host.id);
    await project.cuecard("trust", "--remove");
    const session = await start(project);

    const requests = await session.prompt("First.", [{ shell: "touch packages/vault.txt" }]);
    expectOnce(requests, [STYLE, OWN_BLOCK]);
    expectOnce(requests.at(-1), "packages/vault.txt is protected");
    await project.cuecard("trust");
    expectOnce(await session.prompt("Second."), [STYLE, OWN_BLOCK]);
    // Copilot CLI runs the start beside the first prompt, whose handler runs again if it loses that race.
    const seen = host.id === "copilot" ? /^(First\.\n){1,2}Second\.\n$/ : /^First\.\nSecond\.\n$/;
    expect(project.read("prompts.log")).toMatch(seen);
  },
);

scenarioOn("codex", "in the sandbox, tasks and notes work as tools", async ({ host, scratch, start }) => {
  const project = await installGlobally(scratch, host);
  await project.git("init", "--quiet");
  const session = await start(project, { sandbox: true });
  await session.prompt("Begin.", [
    { cuecard: "todo_add", input: { text: "Tag the release" } },
    { cuecard: "note_add", input: { text: "The cache was not the cause" } },
  ]);
  expect(JSON.stringify(await project.cuecard("todo", "list"))).toContain("Tag the release");
  expect(JSON.stringify(await project.cuecard("note", "list"))).toContain("The cache was not the cause");
  const { hosts } = await project.cuecard("doctor", "--strict");
  expect(hosts.find(({ id }) => id === "codex").global).toEqual({ runs: true, trusted: true });
  expect(await project.git("status", "--porcelain", "--ignored")).toBe("");
});
