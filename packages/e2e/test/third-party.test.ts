import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { connect } from "../../../apps/cli/test/support/mcp-client.ts";
import { runIn } from "../../../apps/cli/test/support/plugin-packages.ts";
import { expectPluginProcesses, LOOPING, pluginSource } from "../../../apps/cli/test/support/plugin-processes.ts";
import { scratchEnvironment } from "../src/index.ts";
import { CLI, projectAt } from "./support/project.ts";
import { expectOnce } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

const BLOCK = "Do not change migrations. They have been released.";
const CHECK = { cuecard: "frost_check", input: { path: "migrations/001.sql" } };
const ANSWER = "migrations/001.sql is frozen.";

let workshop = "";
let tarball = "";

beforeAll(async () => {
  workshop = mkdtempSync(join(tmpdir(), "cuecard-author-"));
  await runIn(workshop, [process.execPath, CLI, "new", "plugin", "cuecard-plugin-frost"]);
  const directory = join(workshop, "cuecard-plugin-frost");
  for (const verb of ["install", "test", "pack"]) await runIn(directory, ["npm", verb]);
  tarball = join(directory, "cuecard-plugin-frost-0.1.0.tgz");
});

afterAll(() => rmSync(workshop, { recursive: true, force: true }));

const add = ({ root }) => runIn(root, [process.execPath, CLI, "add", tarball]);

scenario("a scaffolded plugin, packed and added, gives its block, command and tool", async ({ setUp, start }) => {
  const project = await setUp({ config: {}, flags: ["--mcp"] });
  await add(project);
  expect(await project.cuecard("frost", "check", CHECK.input.path)).toEqual({ frozen: true, status: [] });
  const { call, client } = await connect(
    [process.execPath, CLI, "mcp"],
    project.root,
    scratchEnvironment(project.home),
  );
  expect(await call(CHECK.cuecard, CHECK.input)).toEqual({ text: ANSWER, isError: false });
  await client.close();

  const requests = await (await start(project)).prompt("Begin.", [CHECK]);
  expectOnce(requests, BLOCK);
  expectOnce(requests.at(-1), ANSWER);
});

scenario("a built file serves a fresh clone that has nothing installed", async ({ host, scratch, setUp, start }) => {
  const origin = await setUp({ config: {} });
  await add(origin);
  await origin.cuecard("build", "--out", "tools/cuecard.cjs");
  await origin.cuecard("init", "--host", host.id, "--mcp", "--runtime", "tools/cuecard.cjs");
  await origin.git("add", "--all");
  await origin.git("commit", "--quiet", "--message=Add the runtime");
  const clone = projectAt(join(scratch, "clone"), origin.home);
  await origin.git("clone", "--quiet", ".", clone.root);

  const requests = await (await start(clone)).prompt("Begin.", [CHECK, { shell: "mkdir migrations" }]);
  expectOnce(requests, BLOCK);
  expectOnce(requests.at(-1), ANSWER);
  expect(existsSync(join(clone.root, "migrations"))).toBe(false);
});

scenario(
  "a plugin that loops is cut off, another answers, and neither outlives the host",
  async ({ scratch, setUp, start }) => {
    const keeper = pluginSource(
      "keeper",
      `observe: ({ state }) => state.conversation.set(state.conversation.get() ?? "Kept in state."),
     guard: ({ writes }, { state }) => (writes.length > 0 ? { decision: "deny", reason: state.conversation.get() } : undefined)`,
    );
    const project = await setUp({
      config: { plugins: { "./faulty.mjs": null, "./keeper.mjs": null } },
      files: { "faulty.mjs": LOOPING, "keeper.mjs": keeper },
    });
    const session = await start(project);
    const requests = await session.prompt("Begin.", [{ shell: "touch made" }]);
    expectOnce(requests.at(-1), "Kept in state");
    expect(project.read("made")).toBeUndefined();
    await session.close();
    await expectPluginProcesses({ base: scratch }, 0);
  },
);
