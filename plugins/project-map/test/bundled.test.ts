import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { areas, mapped, pairsOf, projectOf, run, SHOP } from "./shop.ts";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "cuecard-bundled-"));

// Runs one map command, or starts a conversation. It prints its progress, and stands still at the step that STOP_AT names.
const RUNNER = `
import { openProject } from "@cuecard/engine";
import plugin from "./src/index.ts";
const [root, name] = process.argv.slice(2);
const progress = (text) => {
  console.log(text);
  if (text.startsWith(process.env.STOP_AT ?? "?")) for (;;);
};
const engine = openProject(root, { plugins: [plugin], cli: "cuecard", host: { userMessages: true } });
engine.commands().then(async (commands) => {
  const command = commands.find(({ path }) => path[1] === name);
  const start = { kind: "start", conversation: String(process.pid) };
  console.log(JSON.stringify(await (command ? command.run({}, { progress }) : engine.handle(start))));
});`;

beforeAll(async () => {
  const shared = {
    bundle: true,
    platform: "node",
    conditions: ["@cuecard/source"],
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: 'const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  };
  const bare = join(scratch, "bare");
  await build({ ...shared, stdin: { contents: RUNNER, resolveDir: PACKAGE }, outfile: join(bare, "run.cjs") });
  await build({
    ...shared,
    entryPoints: [join(PACKAGE, "src/parse-worker.ts")],
    outfile: join(bare, "parse-worker.cjs"),
  });
  cpSync(bare, join(scratch, "whole"), { recursive: true });
  symlinkSync(join(PACKAGE, "node_modules"), join(scratch, "whole/node_modules"), "junction");
});

afterAll(() => rmSync(scratch, { recursive: true }));

function runBundle(bundle, project, command) {
  const { stdout, stderr } = spawnSync(process.execPath, [join(scratch, bundle, "run.cjs"), project.root, command], {
    env: { PATH: process.env.PATH },
    encoding: "utf8",
  });
  expect(stderr).toBe("");
  const lines = stdout.trim().split("\n");
  return { ...JSON.parse(lines.pop()), progress: lines };
}

test("worker threads give the same bytes as one thread, and progress is shown", async () => {
  const project = await projectOf(areas(60));
  expect(runBundle("whole", project, "init").progress).toContain("Reading files: 1201 of 1201");
  expect(pairsOf(project)).toEqual(pairsOf(await mapped(areas(60))));
});

test.each(["Reading files", "Writing the map"])(
  "an init that is killed at %j leaves the earlier map usable",
  async (step) => {
    const project = await mapped();
    const earlier = pairsOf(project);
    project.write({ "src/ui/view.ts": "export function repaint(): void {}" });
    const child = spawn(process.execPath, [join(scratch, "whole/run.cjs"), project.root, "init"], {
      env: { ...process.env, STOP_AT: step },
    });
    child.stdout.on("data", (data) => String(data).includes(step) && child.kill("SIGKILL"));
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    expect(pairsOf(project)).toEqual(earlier);
    expect((await project.converse().start()).context).toContain("A small web shop.");
    expect((await run(project, "show", { directory: "src/ui" })).text).toContain("repaint");
  },
);

test("a bundle without the parsers says so, and shows the map that exists as stale", async () => {
  const project = await mapped();
  expect(runBundle("bare", project, "show").status).toEqual([]);
  project.write({ "main.ts": `${SHOP["main.ts"]}export const added = 1;` });
  expect(runBundle("bare", project, "update")).toMatchObject({ exitCode: 1, status: [{ code: "map_parser_missing" }] });
  expect(runBundle("bare", project, "show")).toMatchObject({
    exitCode: 0,
    text: expect.stringMatching(/^Stale: main\.ts changed/),
  });
});

test("a bundle without the parsers names no command that needs them", async () => {
  const project = await projectOf();
  const unmapped = runBundle("bare", project, "start");
  expect(unmapped).toMatchObject({ context: "", messages: [expect.stringContaining("cannot make one")] });
  expect(runBundle("whole", project, "start").context).toContain("`cuecard map init` builds one.");

  await run(project, "init");
  project.write({ "main.ts": "" });
  const { context, messages } = runBundle("bare", project, "start");
  expect(context).toContain("Each directory has a pair like");
  expect(context).not.toContain("map context");
  expect(messages.join()).toContain("Install the cuecard package");
  expect(runBundle("whole", project, "start").context).toContain("`cuecard map context QUERY`");
});
