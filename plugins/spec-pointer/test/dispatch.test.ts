import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { openProject } from "@cuecard/engine";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import specPointer from "../src/index.ts";
import { BILLING, make, shop, spec, texts } from "./shop.ts";

const host = { id: "stand-in", title: "Stand-in", launch: ["stand-in", "--prompt"] };
const engineIn = (directory) => openProject(directory, { plugins: [specPointer], host });
const gitIn = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8" }).trim();
const parentLine = (root, branch) =>
  `This work was started from the worktree ${root} (branch ${branch}). ` +
  "Its unmerged work is not in your tree: read it there, and change nothing there.";

async function dispatch(directory, input) {
  const command = (await engineIn(directory).commands()).find(({ path }) => path[0] === "dispatch");
  const result = await command.run(input);
  return { ...result, child: result.data.worktree && resolve(directory, result.data.worktree) };
}

/** Leaves on PATH only git and a program that records how it was started. */
async function installStandIn(exitCode = 0) {
  const { root } = await make({});
  const record = join(root, "started.json");
  const facts = "{ args: process.argv.slice(2), cwd: process.cwd(), env: process.env }";
  const script = `require("fs").writeFileSync(${JSON.stringify(record)}, JSON.stringify(${facts})); process.exit(${exitCode})`;
  writeFileSync(join(root, "stand-in"), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  symlinkSync(execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim(), join(root, "git"));
  vi.stubEnv("PATH", root);
  return () => JSON.parse(readFileSync(record, "utf8"));
}

beforeEach(() => vi.stubEnv("CUECARD_PARENT", undefined));
afterEach(() => vi.unstubAllEnvs());

describe("dispatch", () => {
  test("--print makes a worktree off the base branch, and points into it", async () => {
    const project = await shop();
    project.git("checkout", "--quiet", "-b", "other");
    project.git("commit", "--allow-empty", "--message=Unmerged");
    const { data, child, text } = await dispatch(project.root, { prompt: "Fix [[billing]]", print: true });
    expect(child).toBe(`${project.root}.worktrees/fix-billing`);
    expect(text).toBe(
      `Fix [[billing]]\n\nSpec billing is ground truth for this task. Read it live: ${child}/${BILLING}`,
    );
    expect(data).toMatchObject({ branch: "dispatch/fix-billing", prompt: text });
    expect(gitIn(child, "branch", "--show-current")).toBe(data.branch);
    expect(gitIn(child, "rev-parse", "HEAD")).toBe(project.git("rev-parse", "main"));
    expect(project.git("status", "--porcelain")).toBe("");
    expect((await dispatch(project.root, { prompt: "Fix [[billing]]", print: true })).data.branch).toBe(
      `${data.branch}-2`,
    );
  });

  test("from another agent's worktree, the child hears of that one and lacks its unmerged specs", async () => {
    const project = await shop();
    const { child: parent } = await dispatch(project.root, { prompt: "修复退款", print: true });
    project.write({ [`${parent}/.spec/draft/spec.md`]: spec("x") });
    vi.stubEnv("CUECARD_PARENT", project.root);
    const { text, status, child } = await dispatch(parent, { prompt: "Help with [[draft]]", print: true });
    expect(text).toBe(`Help with [[draft]]\n\n${parentLine(parent, "dispatch/修复退款")}`);
    expect(status).toContainEqual(expect.objectContaining({ code: "spec_unknown" }));
    expect(existsSync(`${child}/.spec/draft`)).toBe(false);
  });

  test("with no usual base branch, the main checkout's is the base", async () => {
    const project = await shop();
    project.git("branch", "--move", "stable");
    const { status } = await dispatch(project.root, { prompt: "Go", print: true });
    expect(status).toMatchObject([{ code: "dispatch_prepared", message: expect.stringContaining("off stable.") }]);
  });

  test("in the main checkout there is a parent only while an agent runs the command", async () => {
    const project = await shop();
    const call = { action: { effect: "unknown", invokes: [["dispatch", "Go"]] } };
    const agent = project.converse();
    await agent.send({ kind: "before-tool", ...call });
    expect((await dispatch(project.root, { prompt: "Go", print: true })).text).toContain(
      parentLine(project.root, "main"),
    );
    await agent.send({ kind: "after-tool", ...call });
    expect((await dispatch(project.root, { prompt: "Go", print: true })).text).toBe("Go");
  });

  test("the host starts in the worktree with the prompt as one argument, and its exit code is passed on", async () => {
    const project = await shop({ worktrees: "../elsewhere" });
    const started = await installStandIn(3);
    const prompt = "--help; $(touch x) 'and' \"more\"";
    const { child, exitCode } = await dispatch(project.root, { prompt });
    expect(started()).toMatchObject({ args: ["--prompt", ` ${prompt}`], cwd: child });
    expect(started().env).not.toHaveProperty("CUECARD_PARENT");
    expect([child, exitCode]).toEqual([resolve(project.root, "../elsewhere/help-touch-x-and-more"), 3]);
  });

  test("a dispatched agent holds each pointer once: in its prompt, then as a block after a compaction", async () => {
    const project = await shop();
    vi.stubEnv("CUECARD_PARENT", project.root);
    const started = await installStandIn();
    const { child } = await dispatch(project.root, { prompt: "Fix [[billing]]", host: "stand-in" });
    const { args, env } = started();
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const send = (event) => engineIn(child).handle({ conversation: "child", ...event });
    expect(texts(await send({ kind: "start", source: "new" }))).toEqual([]);
    expect(texts(await send({ kind: "prompt", prompt: args[1] }))).toEqual([]);
    expect(texts(await send({ kind: "compacted" }))).toEqual(args[1].split("\n").slice(2));
    expect(args[1]).toContain(parentLine(project.root, "main"));
  });

  test.each([
    [{ prompt: " ", print: true }, "dispatch_prompt_invalid"],
    [{ prompt: "x".repeat(100_001), print: true }, "dispatch_prompt_invalid"],
    [{ prompt: "Go", host: "other" }, "dispatch_host_unavailable"],
    [{ prompt: "Go" }, "dispatch_host_unavailable"],
    [{ prompt: "Go", base: "nope", print: true }, "spec_base_unknown"],
  ])("a bad request makes nothing (%#)", async (input, code) => {
    const project = await shop();
    expect(await dispatch(project.root, input)).toMatchObject({ exitCode: 1, status: [{ code }] });
    expect([existsSync(`${project.root}.worktrees`), project.git("branch")]).toEqual([false, "* main"]);
  });
});

describe("CUECARD_PARENT", () => {
  test("names the parent's worktree and branch at the start", async () => {
    const [project, parent] = [await shop(), await make({ "src/a.ts": "" })];
    parent.git("checkout", "--quiet", "-b", "feature/x");
    vi.stubEnv("CUECARD_PARENT", join(parent.root, "src"));
    const agent = project.converse();
    expect(texts(await agent.start())).toEqual([parentLine(parent.root, "feature/x")]);
    expect(texts(await agent.prompt("go"))).toEqual([]);
  });

  test("adds no line when it names this worktree, or none", async () => {
    const project = await shop();
    vi.stubEnv("CUECARD_PARENT", project.root);
    expect(await project.converse().start()).toMatchObject({ context: "", diagnostics: [] });
    vi.stubEnv("CUECARD_PARENT", join(project.root, "gone"));
    expect(await project.converse().start()).toMatchObject({
      context: "",
      diagnostics: [{ code: "dispatch_parent_invalid" }],
    });
  });
});
