import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { shellQuote } from "@cuecard/core";
import { openProject } from "@cuecard/engine";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import plugin from "../src/index.ts";
import { ENV, hitsOf, idsOf, mapped, pairsOf, run } from "./shop.ts";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "cuecard-background-"));
const WAIT = { timeout: 90_000, interval: 50 };
const REPAINT = "export function repaint(): void {}";

// Stands in for the CLI. It runs the command that its words name, and logs when it starts and ends.
const CLI = `
import { appendFileSync } from "node:fs";
import { openProject } from "@cuecard/engine";
import plugin from "./src/index.ts";
const [log, group, name, flag] = process.argv.slice(2);
appendFileSync(log, "start\\n");
process.on("exit", () => appendFileSync(log, "end\\n"));
openProject(process.cwd(), { plugins: [plugin] }).commands().then((commands) =>
  commands.find(({ path }) => path.join() === group + "," + name).run({ background: flag === "--background" }),
);`;

beforeAll(async () => {
  await build({
    bundle: true,
    platform: "node",
    conditions: ["@cuecard/source"],
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: 'const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
    stdin: { contents: CLI, resolveDir: PACKAGE },
    outfile: join(scratch, "it's a cli.cjs"),
  });
  symlinkSync(join(PACKAGE, "node_modules"), join(scratch, "node_modules"), "junction");
});

afterAll(() => rmSync(scratch, { recursive: true }));

let logs = 0;

function connect(root) {
  const log = join(scratch, `log-${++logs}`);
  const cli = [process.execPath, join(scratch, "it's a cli.cjs"), log].map(shellQuote).join(" ");
  const engine = openProject(root, { plugins: [plugin], cli, env: ENV, host: { userMessages: true } });
  const readLog = () => (existsSync(log) ? readFileSync(log, "utf8") : "");
  return {
    engine,
    send: (event, conversation = "main") => engine.handle({ conversation, ...event }),
    readLog,
    waitForEnd: () => vi.waitFor(() => expect(readLog()).toMatch(/end\n$/), WAIT),
  };
}

const edit = (path) => ({ kind: "after-tool", action: { writes: [path] }, succeeded: true });
const isAskedFor = (project) => existsSync(join(project.root, ".cuecard/map/.store/update-request"));

test("edits in many conversations at once start one updater, which catches up and ends", async () => {
  const project = await mapped();
  const { send, readLog, waitForEnd } = connect(project.root);
  project.write({ "src/ui/view.ts": REPAINT });
  await Promise.all([0, 1, 2, 3, 4, 5].map((number) => send(edit("src/ui/view.ts"), `agent-${number}`)));
  await waitForEnd();
  expect(readLog()).toBe("start\nend\n");
  expect(pairsOf(project)["src/ui/.pi-map.md"]).toContain("repaint");
  expect(hitsOf(await send({ kind: "prompt", prompt: "repaint is slow" }))).toEqual(["src/ui/view.ts:1 repaint"]);
  expect(isAskedFor(project)).toBe(false);
});

test("a checkout is followed, with no word to the user", async () => {
  const project = await mapped();
  const { send, waitForEnd } = connect(project.root);
  await send({ kind: "start" });
  project.git("checkout", "--quiet", "-b", "other");
  project.write({ "src/ui/view.ts": REPAINT });
  project.git("commit", "--quiet", "--all", "--message=Repaint");
  expect((await send({ kind: "prompt", prompt: "go on" })).messages).toEqual([]);
  await waitForEnd();
  expect((await run(project, "status")).data.stale).toBe(false);
});

test("a read, a failed edit, an edit elsewhere and a preview ask for no update", async () => {
  const project = await mapped();
  const { engine, send } = connect(project.root);
  await send({ kind: "start" });
  await send({ kind: "after-tool", action: { reads: ["main.ts"] }, succeeded: true });
  await send({ ...edit("main.ts"), succeeded: false });
  await send(edit("/elsewhere/a.ts"));
  project.write({ "main.ts": REPAINT });
  expect(JSON.stringify(await engine.preview())).toContain("Stale: main.ts");
  expect(isAskedFor(project)).toBe(false);
});

test("a new worktree gets a map unasked", async () => {
  const project = await mapped();
  const root = join(scratch, "unasked");
  project.git("worktree", "add", "--quiet", root);
  const { send, waitForEnd } = connect(root);
  expect(await send({ kind: "start" })).toMatchObject({ context: "", messages: [] });
  await waitForEnd();
  expect(idsOf(await send({ kind: "prompt", prompt: "go on" }))).toEqual(["root"]);
});

test.each([
  ["gets hits from the clone's other map", {}, ["src/ui/view.ts:2 drawPage"]],
  ["gets no hit for a file that it lacks", { "src/ui/view.ts": null }, []],
  ["gets no hit for a file that it excludes", { "cuecard.yaml": "plugins: { project-map: { exclude: [ui/] } }" }, []],
  ["gets no hits in advisory mode", { "cuecard.yaml": "plugins: { project-map: { mode: advisory } }" }, []],
])("a prompt that comes before a new worktree's own map %s", async (_, changes, hits) => {
  const project = await mapped();
  const root = mkdtempSync(join(scratch, "early-"));
  project.git("worktree", "add", "--quiet", root);
  for (const [path, text] of Object.entries(changes)) {
    if (text === null) rmSync(join(root, path));
    else writeFileSync(join(root, path), text);
  }
  // This CLI builds nothing, so the map stays on its way.
  const engine = openProject(root, { plugins: [plugin], cli: "exit 0 &&", env: ENV });
  const reply = await engine.handle({ kind: "prompt", conversation: "early", prompt: "drawPage is slow" });
  expect(reply.diagnostics).toEqual([]);
  expect(hitsOf(reply)).toEqual(hits);
});

test("a new worktree parses only what differs from the clone's other map", async () => {
  const project = await mapped();
  const root = join(scratch, "seeded");
  project.git("worktree", "add", "--quiet", root);
  project.write({ "src/ui/view.ts": REPAINT, "extra.ts": REPAINT });
  await run(project, "update");
  const commands = await connect(root).engine.commands();
  const find = (name) => commands.find(({ path }) => path[1] === name);
  expect((await find("update").run({})).data.parsed).toBe(1);
  expect(pairsOf({ root })).toEqual(pairsOf(await mapped()));
  expect((await find("context").run({ query: "addItem" })).data.files[0].path).toBe("src/cart/cart.ts");
  expect((await find("status").run({})).data.stale).toBe(false);
});

test("a map of the first release is used at once, and made again unasked", async () => {
  const project = await mapped();
  const store = ".cuecard/map/.store";
  const readStored = (name) => JSON.parse(project.read(`${store}/${name}.json`)).value;
  const { location, shards, reflogBytes, root } = readStored("head");
  const { edition: _, ...journal } = readStored("journal");
  const head = { location, shards, reflogBytes, root: { halves: root.halves, revision: root.revision } };
  project.write({
    [`${store}/search`]: null,
    [`${store}/head.json`]: JSON.stringify({ version: 1, value: head }),
    [`${store}/journal.json`]: JSON.stringify({ version: 1, value: journal }),
  });
  const { send, waitForEnd } = connect(project.root);
  expect((await send({ kind: "start" })).context).toContain("A small web shop.");
  await waitForEnd();
  expect(hitsOf(await send({ kind: "prompt", prompt: "drawPage is slow" }))).toEqual(["src/ui/view.ts:2 drawPage"]);
});

test("an updater whose project is deleted ends, and does not make it again", async () => {
  const project = await mapped();
  const root = join(scratch, "deleted");
  project.git("worktree", "add", "--quiet", root);
  const { send, waitForEnd } = connect(root);
  await send({ kind: "start" });
  const store = join(root, ".cuecard/map/.store");
  // A request that stays fresh holds the updater in its wait, until it has put its process id in the claim.
  await vi.waitFor(() => {
    writeFileSync(join(store, "update-request"), "");
    expect(readFileSync(join(store, "update-claim"), "utf8")).not.toBe("");
  }, WAIT);
  rmSync(root, { recursive: true, maxRetries: 5 });
  await waitForEnd();
  expect(existsSync(root)).toBe(false);
});

test("an update that fails is reported, and not tried again at once", async () => {
  const project = await mapped();
  const { send, readLog, waitForEnd } = connect(project.root);
  project.write({ "zebra/z.ts": REPAINT });
  mkdirSync(join(project.root, ".cuecard/map/zebra/.pi-map.md"), { recursive: true });
  await send(edit("zebra/z.ts"));
  await waitForEnd();
  expect((await send(edit("zebra/z.ts"))).diagnostics).toMatchObject([{ code: "map_update_failed" }]);
  expect(existsSync(join(project.root, ".cuecard/map/.store/update-claim"))).toBe(false);
  expect(readLog()).toBe("start\nend\n");
});

test("a CLI that does not start is reported", async () => {
  const project = await mapped();
  const agent = project.converse();
  expect((await agent.write("main.ts", REPAINT)).diagnostics).toEqual([]);
  utimesSync(join(project.root, ".cuecard/map/.store/update-claim"), 1, 1);
  expect((await agent.prompt("go on")).diagnostics).toMatchObject([{ code: "map_update_failed" }]);
});
