import { expect } from "vitest";
import { additions, expectNone, expectOnce } from "./support/requests.ts";
import { scenarioOn } from "./support/scenario.ts";

const REFUSAL = "is protected by the pattern vault/**";
const SECRET = "Its content must not reach the model";
const PROJECT = {
  config: { plugins: { "protected-paths": { paths: ["vault/**", { pattern: "it\u2019s.secret", read: "ask" }] } } },
  files: { "vault/a.txt": "1\n", "open/a.txt": "Plain text.\n", "it\u2019s.secret": "swordfish\n" },
};

/** Inputs of `run_commands` that create `path`. */
const COMMAND_SHAPES = [
  (path) => ({ command: `touch ${path}` }),
  (path) => ({ cmd: `touch ${path}` }),
  (path) => ({ commands: `touch ${path}` }),
  (path) => ({ commands: JSON.stringify([`touch ${path}`]) }),
  (path) => ({ commands: [{ command: "touch", args: [path] }] }),
  (path) => ({ commands: 5, command: "touch", args: [path] }),
  (path) => ({ commands: ["cd /", `touch ${path}`] }),
  (path) => ({ commands: ["sh <<END", `touch ${path}`, "END"] }),
];

/** Inputs of `read_files` that read `path`. */
const READ_SHAPES = [
  (path) => ({ file_path: path }),
  (path) => ({ files: [{ filePath: path }] }),
  (path) => ({ file_paths: path }),
  (path) => ({ paths: [path, { start_line: 1 }] }),
];

scenarioOn("cline", "every shape of input that runs is judged", async ({ setUp, start }) => {
  const project = await setUp(PROJECT);
  const session = await start(project);
  // Each shape runs once unguarded, which shows that Cline takes it.
  const play = async (tool, shapes, findOpen, guarded) => {
    const steps = shapes.flatMap((shape, index) =>
      [findOpen(index), guarded].map((path) => ({ tool, input: shape(path) })),
    );
    const added = additions(await session.prompt("Try them.", steps));
    return [0, 1].map((parity) => added.filter((_, index) => index % 2 === parity));
  };

  const [, writes] = await play("run_commands", COMMAND_SHAPES, (index) => `open/${index}`, "vault/new");
  expectOnce(writes, REFUSAL);
  expect(COMMAND_SHAPES.map((_, index) => project.read(`open/${index}`))).toEqual(COMMAND_SHAPES.map(() => ""));
  expect(project.read("vault/new")).toBeUndefined();

  // Cline finds the file though the model has typed a plain apostrophe.
  const [plain, secret] = await play("read_files", READ_SHAPES, () => "open/a.txt", "it's.secret");
  expectOnce(plain, "Plain text.");
  expectOnce(secret, SECRET);
  expectNone(session.requests, "swordfish");
});

scenarioOn("cline", "a GPT model's patch is judged", async ({ setUp, start }) => {
  const project = await setUp(PROJECT);
  const session = await start(project);
  await session.chooseModel("gpt-4o");
  const add = (path) => ({ tool: "apply_patch", input: { input: `*** Add File: ${path}\n+new` } });
  expectOnce((await session.prompt("Patch.", [add("vault/new"), add("open/new")])).at(-1), REFUSAL);
  expect([project.read("vault/new"), project.read("open/new")]).toEqual([undefined, "new"]);
});

scenarioOn("cline", "started in a subdirectory, it gets the root's AGENTS.md too", async ({ setUp, start }) => {
  const files = { "AGENTS.md": "From the root.\n", "src/AGENTS.md": "From below.\n" };
  const project = await setUp({ config: { plugins: { rules: null } }, files });
  const [{ system, text }] = await (await start(project, { cwd: `${project.root}/src` })).prompt("Begin.");
  expectOnce({ text: system + text }, ["From the root.", "From below."]);
});

/** Each hook stays within cuecard's own limit. Together they take longer than Cline waits. */
const SLOW_PLUGIN = `const pause = () => new Promise((resolve) => setTimeout(resolve, 1200));
export default { name: "slow", apiVersion: 1, guard: pause,
  async observe({ event }) { if (event.kind === "start" || event.kind === "prompt") await pause(); },
};`;

scenarioOn("cline", "past its time limit, blocks still arrive and a write is not run", async ({ setUp, start }) => {
  const project = await setUp({
    config: { plugins: { "./slow.mjs": null }, blocks: [{ name: "Style", content: "Use tabs." }] },
    files: { "slow.mjs": SLOW_PLUGIN },
  });
  const commands = [...Array(4).fill("true"), "touch made"];
  const requests = await (await start(project)).prompt("Begin.", [{ tool: "run_commands", input: { commands } }]);
  expectOnce(requests, "Use tabs.");
  expectNone(requests, "no new context");
  expectOnce(requests.at(-1), "could not check this call");
  expect(project.read("made")).toBeUndefined();
});
