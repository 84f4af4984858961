import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { FREEZE, VAULT } from "./hooks.ts";
import { sandbox } from "./sandbox.ts";

/** A project with a block and a guard, installed for Claude Code and for a host that runs its entries too. */
export function installBeside(host: "copilot" | "cursor") {
  const box = sandbox({ "cuecard.yaml": { plugins: VAULT, blocks: [FREEZE] } });
  expect(box.cli(["init", "--host", host, "--host", "claude-code"]).status).toBe(0);
  return {
    box,
    claudeEntry: JSON.parse(box.read(".claude/settings.json")).hooks.Stop[0].hooks[0].command as string,
    readPayload(name: string, changes: object = {}) {
      const text = readFileSync(new URL(`../fixtures/payloads/${host}/${name}.json`, import.meta.url), "utf8");
      return { ...JSON.parse(text.replaceAll("/home/user/project", box.root)), ...changes };
    },
    /** Runs an entry, and gives its answer, which is its last line. */
    async run(entry: string, payload?: object) {
      const { status, stdout } = await box.start(["sh", "-c", entry], { input: JSON.stringify(payload) ?? "" }).ended;
      expect(status).toBe(0);
      return JSON.parse(stdout.trim().split("\n").at(-1) || "{}");
    },
  };
}
