import { join } from "node:path";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, test } from "vitest";
import { connect } from "./support/mcp-client.ts";
import { pluginSource } from "./support/plugin-packages.ts";
import { DIST, type Sandbox, sandbox } from "./support/sandbox.ts";

const serve = (box: Sandbox) => connect([process.execPath, join(DIST, "cuecard.cjs"), "mcp"], box.root, box.env);

test("the server that init registers serves the tools, and none of the user's commands", async () => {
  const plugins = { todos: null, "plan-mode": null, "spec-pointer": null, "project-map": null };
  const box = sandbox({ "cuecard.yaml": { plugins } });
  box.cli(["init", "--host", "claude-code", "--mcp"]);
  const { command, args } = JSON.parse(box.read(".mcp.json")).mcpServers.cuecard;
  const { names, call } = await connect([command, ...args], box.root, box.env);

  const tools = await names();
  expect(tools).toEqual(expect.arrayContaining(["todo_add", "spec_find", "project_map_init", "project_map_context"]));
  expect(tools.filter((name) => /allow|plan_off/.test(name))).toEqual([]);
  await expect(call("plan_off")).rejects.toThrow("There is no tool plan_off");

  const texts = ["Écrire le schéma", "Tag the release"];
  await Promise.all(texts.map((text) => call("todo_add", { text })));
  expect(
    box
      .json("todo", "list")
      .todos.map(({ text }) => text)
      .sort(),
  ).toEqual(texts.sort());
  expect(await call("todo_add")).toMatchObject({ isError: true, text: expect.stringContaining("text is missing") });
});

test("a plugin that prints or throws does not break the protocol", async () => {
  const commands = `commands: async () => [
    { path: ["loud"], description: "Prints.", access: "tool", run() {
      console.log("noise"); setTimeout(() => { throw new Error("later"); }); return { text: "done" }; } },
    { path: ["broken"], description: "Throws.", access: "tool", run() { throw new Error("no luck"); } }],`;
  const box = sandbox({ "cuecard.yaml": "plugins:\n  ./p.mjs:\n", "p.mjs": pluginSource("p", commands) });
  const { call, errors } = await serve(box);
  expect(await call("loud")).toEqual({ text: "done", isError: false });
  expect(await call("broken")).toMatchObject({ text: expect.stringContaining("no luck"), isError: true });
  expect(await call("loud")).toEqual({ text: "done", isError: false });
  expect(errors).toEqual([]);
});

test("with no config there are no tools, and the client hears when there are", async () => {
  const box = sandbox();
  const { client, names } = await serve(box);
  const changed = new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve));
  expect(await names()).toEqual([]);
  box.write({ "cuecard.yaml": "plugins:\n  todos:\n" });
  await changed;
  expect(await names()).toContain("todo_add");
});
