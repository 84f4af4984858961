import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FREEZE, hooksOf, installed, VAULT } from "./support/hooks.ts";

const PAGE_BYTES = 4096;
const PLUGINS = { ...VAULT, rules: null, "spec-pointer": null, "project-map": null, openspec: null };
const FILES = {
  "src/refund.ts": "export function refundOrder() {}\n",
  ".spec/refunds/spec.md": "---\ntitle: Refunds\ncode: src/refund.ts\n---\nHow a refund is made.\n",
  ".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nUse tabs.\n",
  "openspec/changes/add-refunds/tasks.md": "- [ ] 1.1 Write it\n",
};

/** cuecard's caches, the map's index and history, and what Node compiles, where it keeps that. */
const CACHE = /\/\.cuecard\/(cache\/.*\.json|map\/\.store\/search\/.*)$|compile-cache\//;

const zeroPage = (bytes: Buffer) => bytes.fill(0, 0, Math.min(bytes.length, PAGE_BYTES));
const raiseVersion = (bytes: Buffer) =>
  Buffer.from(
    bytes
      .toString("latin1")
      .replace(/^(\{"version":"?)./, "$19")
      .replaceAll("Use tabs", "Use junk"),
    "latin1",
  );

test.each([
  ["has a page zeroed", zeroPage],
  ["is of another version", raiseVersion],
])("a cache that %s is made again, and every answer stays the same", async (_, damage) => {
  const { box } = installed("claude-code", { resident: false, plugins: PLUGINS, blocks: [FREEZE] }, FILES);
  box.commit();
  box.json("map", "update");
  const converse = async (session: string) => {
    const { send } = hooksOf(box, "claude-code", { session });
    const call = (name: string, path: string) => send(name, { tool_input: { file_path: join(box.root, path) } });
    const { context, message } = await send("SessionStart-startup");
    const reasons = [
      (await call("PreToolUse-Write", "vault/a")).reason,
      (await call("PreToolUse-Read", "src/refund.ts")).reason,
    ];
    return { context, message, reasons, hit: box.json("map", "context", "refund order").files[0] };
  };
  await converse("fills-the-caches");
  const before = await converse("before");
  expect(before).toMatchObject({
    context: expect.stringContaining("Use tabs."),
    reasons: [expect.stringContaining("vault/a"), expect.stringContaining("refunds/spec.md")],
    hit: { path: "src/refund.ts" },
  });

  const paths = readdirSync(box.base, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => CACHE.test(path));
  expect(paths.join()).toMatch(/cache\/spec-pointer/);
  expect(paths.join()).toMatch(/search\/index\.bin/);
  const damaged = new Map(paths.map((path) => [path, damage(readFileSync(path))]));
  for (const [path, bytes] of damaged) writeFileSync(path, bytes);

  expect(await converse("after")).toEqual(before);
  const own = paths.filter((path) => path.includes(".cuecard"));
  expect(own.filter((path) => readFileSync(path).equals(damaged.get(path)))).toEqual([]);
});
