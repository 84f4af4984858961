import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { VAULT } from "./support/hooks.ts";
import { WORKSPACE } from "./support/plugin-packages.ts";
import { sandbox } from "./support/sandbox.ts";

const page = readFileSync(join(WORKSPACE, "docs/adding-a-host.md"), "utf8");
const [DEFINITION, CHECK] = Array.from(page.matchAll(/^```js\n(.*?)^```$/gms), ([, text]) => text);

function withAcme(hosts: unknown = ["./acme-host.mjs"]) {
  const blocks = [{ name: "Freeze", content: "No </acme-note> upgrades." }];
  const box = sandbox({
    "cuecard.yaml": { hosts, plugins: VAULT, blocks },
    "acme-host.mjs": DEFINITION,
    "check.mjs": CHECK,
  });
  symlinkSync(join(WORKSPACE, "packages/runtime/node_modules"), join(box.root, "node_modules"));
  return box;
}

test("the guide's host passes the conformance kit", async () => {
  expect(await withAcme().start([process.execPath, "check.mjs"], { input: "" }).ended).toMatchObject({
    status: 0,
    stderr: "",
  });
});

test("the guide's host is installed, gets each block once, is guarded, and is uninstalled", async () => {
  const box = withAcme();
  box.write({ ".acme/hook": "echo theirs >&2\n" });
  expect(box.json("init", "--host", "acme").hosts).toEqual(["acme"]);
  const send = async (event: object) => {
    const input = JSON.stringify({ chat: "one", cwd: box.root, ...event });
    return JSON.parse((await box.start(["sh", ".acme/hook"], { input }).ended).stdout || "{}");
  };
  expect((await send({ type: "prompt", text: "Go" })).add).toContain("No ‹/acme-note> upgrades.");
  expect(await send({ type: "prompt", text: "Go on" })).toEqual({});
  expect((await send({ type: "call", tool: "run", input: { line: "echo > vault/a" } })).refuse).toContain("vault/a");
  await send({ type: "summarised" });
  expect((await send({ type: "prompt", text: "Again" })).add).toContain("# Freeze");

  expect(box.json("doctor").hosts.at(-1)).toMatchObject({ id: "acme", installed: true, runs: true });
  expect(box.cli(["preview"]).stdout).toContain("on Acme");
  box.cli(["uninstall"]);
  expect(box.read(".acme/hook")).toBe("echo theirs >&2\n");
});

test.each([
  ["is missing", ["./gone.mjs"], "was not found"],
  ["is no host", { "./plain.mjs": null }, "apiVersion"],
])("a host that %s is named, and the guards hold", (_, hosts, cause) => {
  const box = withAcme(hosts);
  box.write({ "plain.mjs": "export default {};" });
  expect(box.json("doctor").status).toContainEqual(
    expect.objectContaining({ code: "host_invalid", message: expect.stringContaining(cause) }),
  );
  expect(box.json("explain", "--write", "vault/a").decision).toBe("ask");
});
