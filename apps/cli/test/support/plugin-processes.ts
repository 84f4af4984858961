import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import type { Sandbox } from "./sandbox.ts";

/** The ids of the processes that run a sandbox's plugins, and of the programs that those have started. */
export function listPluginProcesses(box: Pick<Sandbox, "base">): number[] {
  const lines = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
  return lines
    .filter((line) => / (--plugin-process|started-by-plugin) /.test(line) && line.includes(box.base))
    .map((line) => Number.parseInt(line, 10));
}

export async function expectPluginProcesses(box: Pick<Sandbox, "base">, count: number) {
  await expect.poll(() => listPluginProcesses(box).length, { timeout: 90_000 }).toBe(count);
}

export const pluginSource = (name: string, body: string, top = "") =>
  `${top}\nexport default { name: "${name}", apiVersion: 1, ${body} };`;

export const LOOPING = pluginSource("faulty", "async guard() { await 0; for (;;); }");

/** Refuses writes to `secret`, and tells of it in a block. */
export const GOOD = pluginSource(
  "good",
  `blocks: () => [{ id: "a", name: "Good", content: "Fine." }],
   guard: ({ writes }) => (writes.includes("secret") ? { decision: "deny", reason: "Not the secret." } : undefined)`,
);
