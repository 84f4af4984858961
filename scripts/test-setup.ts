// Gives a run of the tests a home and a temporary folder of its own, and removes both afterwards.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { findScratchParent } from "../packages/testkit/src/scratch.ts";

/** These would lead git, cuecard or a host back to the developer's own files. */
const PERSONAL_VARIABLE = /^(XDG_|GIT_(?!SSL|EXEC)|CUECARD_(?!TEST_)|CLAUDE_|CODEX_|GEMINI_|COPILOT_|OPENCODE_|PI_)/;

export default function setUp(): (() => void) | undefined {
  const parent = findScratchParent();
  if (!parent)
    throw new Error("The temporary folder lies in a repository or a project. Set TMPDIR to one that does not.");
  // Each real host gets a home from its driver, and a failed scenario's records have to outlast the run.
  if (process.env.CUECARD_TEST_HOSTS === "1") {
    process.env.TMPDIR = parent;
    return undefined;
  }

  const scratch = realpathSync(mkdtempSync(join(parent, "cuecard-")));
  const home = join(scratch, "home");
  mkdirSync(home);

  // The tests that install packages need to know the developer's registry, so npm may read this one file.
  process.env.npm_config_userconfig ??= join(homedir(), ".npmrc");
  delete process.env.npm_config_cache;
  for (const name of Object.keys(process.env)) {
    if (PERSONAL_VARIABLE.test(name)) delete process.env[name];
  }
  for (const name of ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"]) process.env[name] = home;
  for (const name of ["TMPDIR", "TMP", "TEMP"]) process.env[name] = scratch;
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}
