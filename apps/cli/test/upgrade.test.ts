import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FREEZE, hooksOf, VAULT } from "./support/hooks.ts";
import { runIn, WORKSPACE } from "./support/plugin-packages.ts";
import { RELEASE, TSC } from "./support/release.ts";
import { DIST, sandbox } from "./support/sandbox.ts";

const HOSTS = ["claude-code", "codex", "gemini", "opencode", "pi"];
const PLUGINS = { ...VAULT, todos: null, "plan-mode": null, "project-map": null, "spec-pointer": null };

/** A run of every command of the first release but `mcp`, which speaks a protocol and prints no document. */
const JSON_COMMANDS = [
  "init --dry-run",
  "doctor",
  "preview",
  "explain --write vault/a",
  "inject Extra Text",
  "inject Extra --remove",
  "allow elsewhere",
  "log",
  "plugins",
  "add openspec",
  "openspec list",
  "remove openspec",
  "new plugin cuecard-plugin-frost",
  "build --out tools/cuecard.cjs",
  "todo add Ship",
  "todo start 1",
  "todo list",
  "todo done 1",
  "todo remove 1",
  "todo clear",
  "plan on",
  "plan status",
  "plan off",
  "map init",
  "map update",
  "map status",
  "map show src",
  "map context refund",
  "map bypass --why Testing",
  "spec of src/refund.ts",
  "spec path refunds",
  "spec find refund",
  "spec check",
  "dispatch Refund --print --host codex",
  "uninstall --dry-run",
  "--help",
  "--version",
];

/** Every key of a document as a dotted path and the type of its value, with `[]` for the items of a list. */
function listKeys(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => listKeys(item, `${path}[]`));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    `${path}.${key}: ${Array.isArray(inner) ? "array" : typeof inner}`,
    ...listKeys(inner, `${path}.${key}`),
  ]);
}

/** A project that the first release has set up for every host, and a way to upgrade that installation in place. */
function setUpWithRelease() {
  const box = sandbox({
    "cuecard.yaml": { plugins: PLUGINS, blocks: [FREEZE] },
    "src/refund.ts": "export function refund() {}\n",
    ".spec/refunds/spec.md": "---\ntitle: Refunds\ncode: src/refund.ts\n---\nHow a refund is made.\n",
  });
  const installed = join(box.base, "package");
  const dist = join(installed, "dist");
  execFileSync("tar", ["-xzf", join(RELEASE, "cuecard.tgz"), "-C", box.base]);
  symlinkSync(join(WORKSPACE, "apps/cli/node_modules"), join(installed, "node_modules"));
  const json = (line: string) => JSON.parse(box.cli([...line.split(" "), "--json"], { dist }).stdout);
  json(`init ${HOSTS.map((id) => `--host ${id}`).join(" ")}`);
  box.commit();
  const upgrade = () => {
    rmSync(dist, { recursive: true });
    cpSync(DIST, dist, { recursive: true });
  };
  return { box, json, upgrade };
}

describe.skipIf(!RELEASE)("after an upgrade from the first release", () => {
  test("all that was stored opens, its entries work, and a running conversation gets nothing twice", async () => {
    const { box, json, upgrade } = setUpWithRelease();
    for (const line of ["todo add Ship", "todo add Test", "todo start 1", "inject Staging Down.", "map init"])
      json(line);
    const conversations = [
      ["claude-code", "UserPromptSubmit", "PreToolUse-Write", { file_path: join(box.root, "vault/a") }],
      ["codex", "UserPromptSubmit", "PreToolUse-Bash", { command: "touch vault/a" }],
      ["gemini", "BeforeAgent", "BeforeTool-write_file", { file_path: "vault/a" }],
    ].map(([host, prompt, write, input]) => ({ ...hooksOf(box, host, { session: host }), prompt, write, input }));
    const markers = ({ context }) => context.match(/^\[cuecard:.*\]$/gm) ?? [];
    const held = [];
    for (const { send, prompt } of conversations) held.push(markers(await send(prompt, { prompt: "Yes" })));
    expect(held.map((list) => list.length > 4)).toEqual([true, true, true]);

    upgrade();
    for (const [index, { send, prompt, write, input }] of conversations.entries()) {
      const answer = await send(prompt, { prompt: "Yes" });
      expect(markers(answer).filter((marker) => held[index].includes(marker))).toEqual([]);
      expect(answer.context).not.toMatch(/# Freeze|# Staging/);
      expect(answer.message).toBe("");
      expect((await send(write, { tool_input: input })).reason).toContain("vault/a is protected");
    }
    expect(json("todo list").todos).toMatchObject([
      { id: 1, text: "Ship", status: "in_progress" },
      { id: 2, text: "Test" },
    ]);
    expect(
      json("doctor")
        .hosts.filter(({ runs }) => runs)
        .map(({ id }) => id),
    ).toEqual(HOSTS);
    expect(json("map show src").status).toEqual([]);
    const fresh = await hooksOf(box, "claude-code", { session: "fresh" }).send("SessionStart-startup");
    for (const part of ["#1 Ship", "# Staging\nDown.", "refund.ts", FREEZE.content])
      expect(fresh.context).toContain(part);

    box.write({
      "host.mjs": `import extension from "./.pi/extensions/cuecard.js";
        import { Cuecard } from "./.opencode/plugins/cuecard.js";
        const pi = {};
        await extension({ on: (name, handler) => (pi[name] = handler), registerTool() {} });
        const context = { cwd: process.cwd(), sessionManager: { getSessionId: () => "pi" } };
        console.log((await pi.tool_call({ toolName: "write", input: { path: "vault/a" } }, context)).reason);
        const opencode = await Cuecard({ directory: process.cwd(), client: {} });
        await opencode["tool.execute.before"]({ tool: "write", sessionID: "a" }, { args: { filePath: "vault/a" } }).catch((error) => console.log(error.message));`,
      "package.json": { type: "module" },
    });
    expect(
      (await runIn(box.root, [process.execPath, "host.mjs"], box.env)).match(/vault\/a is protected/g),
    ).toHaveLength(2);
  });

  test("every command's document keeps its keys, and the kind of each value", () => {
    const runAll = (isUpgraded: boolean) => {
      const { box, json, upgrade } = setUpWithRelease();
      box.write({ "openspec/changes/add-refunds/tasks.md": "- [ ] 1.1 Write it\n" });
      if (isUpgraded) upgrade();
      return new Map(JSON_COMMANDS.map((line) => [line, json(line)]));
    };
    const [released, current] = [runAll(false), runAll(true)];

    const paths = released.get("--help").commands.map(({ path }) => path.join(" "));
    expect(paths.filter((path) => !JSON_COMMANDS.some((line) => line.startsWith(path)))).toEqual(["mcp"]);
    for (const [line, { status = [], ...document }] of released) {
      expect(
        status.filter(({ severity }) => severity === "error"),
        line,
      ).toEqual([]);
      const keys = listKeys(current.get(line));
      expect
        .soft(
          listKeys(document).filter((key) => !keys.includes(key)),
          line,
        )
        .toEqual([]);
    }
  });

  test("a file that it built still guards, and reads what the new release stores", async () => {
    const { box, json, upgrade } = setUpWithRelease();
    json("map init");
    json("build --out tools/cuecard.cjs");
    json("init --runtime tools/cuecard.cjs");
    upgrade();
    json("todo add Ship");
    const { send } = hooksOf(box, "claude-code");
    const { context } = await send("SessionStart-startup");
    expect(context).toContain("#1 Ship");
    expect(context).toContain("Project map");
    expect((await send("PreToolUse-Write", { tool_input: { file_path: join(box.root, "vault/a") } })).decision).toBe(
      "ask",
    );
    expect(json("doctor").hosts[0]).toMatchObject({ runs: true });
  });

  test("the plugin that it scaffolded compiles against the new libraries, passes its tests, and runs", async () => {
    const { box, json, upgrade } = setUpWithRelease();
    json("new plugin cuecard-plugin-old");
    const plugin = join(box.root, "cuecard-plugin-old");
    mkdirSync(join(plugin, "node_modules/@cuecard"), { recursive: true });
    for (const name of ["core", "files", "engine", "testkit"]) {
      symlinkSync(join(WORKSPACE, "packages", name), join(plugin, "node_modules/@cuecard", name));
    }
    symlinkSync(join(WORKSPACE, "packages/engine/node_modules/zod"), join(plugin, "node_modules/zod"));
    for (const name of ["@types", "vitest"])
      symlinkSync(join(WORKSPACE, "node_modules", name), join(plugin, "node_modules", name));
    await runIn(plugin, [...TSC, "-p", ".", "--noEmit"]);
    const vitest = join(WORKSPACE, "node_modules/vitest/vitest.mjs");
    expect(await runIn(plugin, [process.execPath, vitest, "run"])).toContain("3 passed");
    await runIn(plugin, [
      join(WORKSPACE, "apps/cli/node_modules/.bin/esbuild"),
      "src/index.ts",
      "--bundle",
      "--format=esm",
      "--platform=node",
      "--outfile=built.mjs",
    ]);

    upgrade();
    expect(json("add ./cuecard-plugin-old/built.mjs").status).toEqual([]);
    expect(json("preview").blocks.map(({ source }) => source)).toContain("old");
  });
});
