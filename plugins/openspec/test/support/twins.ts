import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { createSandbox } from "./sandbox.ts";

const OPENSPEC = fileURLToPath(new URL("../../node_modules/@fission-ai/openspec/bin/openspec.js", import.meta.url));

/** Runs the real OpenSpec with `--json` in a sandbox. */
export function runOpenspec(sandbox, words, { cwd = "." } = {}) {
  const argv = [OPENSPEC, ...(Array.isArray(words) ? words : words.split(" ")), "--json"];
  const options = { cwd: join(sandbox.root, cwd), env: sandbox.env, maxBuffer: 2 ** 28 };
  return new Promise((resolve) => {
    const child = execFile(process.execPath, argv, options, (error, stdout) =>
      resolve({ document: stdout ? JSON.parse(stdout) : undefined, exitCode: error?.code ?? 0 }),
    );
    child.stdin.end();
  });
}

/** Two sandboxes with the same files: OpenSpec works in one, and cuecard in the other. */
export function createTwins(files = {}) {
  const [theirs, ours] = [createSandbox(files), createSandbox(files)];
  return {
    theirs,
    ours,
    write(changes) {
      for (const sandbox of [theirs, ours]) sandbox.write(changes);
    },
    git(...args) {
      for (const sandbox of [theirs, ours]) sandbox.git(...args);
    },

    /** Both tools give the same JSON and exit code, and leave the same files. With `code`, that diagnostic is given. */
    async agree(words, { code, ...options } = {}) {
      const [expected, actual] = await Promise.all([runOpenspec(theirs, words, options), ours.json(words, options)]);
      expect.soft(comparable(actual, ours), `${words}`).toEqual(comparable(expected, theirs));
      expect.soft(filesOf(ours), `files after ${words}`).toEqual(filesOf(theirs));
      if (code) expect.soft(JSON.stringify(actual.document), `${words}`).toContain(`"code":"${code}"`);
      return actual.document;
    },
  };
}

function filesOf(sandbox) {
  // OpenSpec puts advice in the comments of a new config.
  const withoutAdvice = ([name, text]) => [name, name.endsWith("config.yaml") ? text.replace(/^(#.*)?\n/gm, "") : text];
  // It also leaves an empty archive folder behind when it refuses to archive.
  const files = Object.entries(sandbox.tree()).filter(([name]) => !name.endsWith("changes/archive"));
  return Object.fromEntries(files.map(withoutAdvice));
}

/** A result without what may differ: the wording of prose, durations, the present time and install paths. */
function comparable(result, sandbox) {
  const isDefaultSchema = result.document?.schemaName === "spec-driven";
  const json = JSON.stringify(result, function mask(key, value) {
    const isBuiltIn = this.source === "package" || (isDefaultSchema && !("done" in this && !("path" in this)));
    if (key === "fix" || key === "durationMs") return undefined;
    if (key === "message" || key === "warning") return typeof value;
    if (key === "instruction" && (isBuiltIn || "state" in this)) return typeof value;
    if ((key === "description" || key === "template") && isBuiltIn) return typeof value;
    if (key === "path" && this.source === "package") return value.split("/").slice(-3);
    if (["nextSteps", "constraints", "warnings"].includes(key))
      return value.map((item) => (item.code ? item : "prose"));
    if (key === "lastModified" && value > "2020") return "now";
    return key === "fetch" ? value.replace(/^cuecard /, "") : value;
  });
  return JSON.parse(json.replaceAll(sandbox.root, "<root>"));
}
