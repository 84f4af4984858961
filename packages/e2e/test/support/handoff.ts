import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import type { Host } from "@cuecard/core";
import { expect } from "vitest";
import { scratchEnvironment } from "../../src/index.ts";
import { CLI } from "./project.ts";

/**
 * Runs `cuecard handoff`, and gives the prompt that it starts `host` with. A host's own screen cannot be driven, so
 * its name on PATH is a wrapper that passes on the arguments.
 */
export async function handOff({ root, home }: { root: string; home: string }, host: Host): Promise<string> {
  const [program = "", ...flags] = host.launch ?? [];
  const bin = join(home, "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, program), `#!/bin/sh\nprintf '%s\\0' "$PWD" "$@" > "$HOME/launched"\n`, { mode: 0o755 });
  const env = scratchEnvironment(home);
  const options = { cwd: root, env: { ...env, PATH: bin + delimiter + env.PATH } };
  await promisify(execFile)(process.execPath, [CLI, "handoff", "--host", host.id], options);

  const words = readFileSync(join(home, "launched"), "utf8").split("\0").slice(0, -1);
  expect(words.slice(0, -1)).toEqual([root, ...flags]);
  return words.at(-1) ?? "";
}
