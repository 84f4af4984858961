import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { type Diagnostic, DiagnosticError, oneLine } from "@cuecard/core";
import { readManifest } from "../choosing/manifest.ts";
import type { ModuleFormat } from "./bundle-runtime.ts";
import { pluginsBuiltInto } from "./runtime-header.ts";

const TRIAL_LIMIT_MS = 120_000;

/** The format that Node will take a file at `path` for. */
export function formatAt(path: string): ModuleFormat {
  const extension = extname(path);
  if (extension === ".cjs") return "cjs";
  if (extension === ".mjs") return "esm";
  if (extension !== ".js" && extension !== "") {
    const fix = "End its name with .cjs, .mjs or .js.";
    throw new DiagnosticError({ code: "usage", message: `Node does not run a file named *${extension}.`, fix });
  }
  for (let directory = dirname(path); directory !== dirname(directory); directory = dirname(directory)) {
    const manifest = readManifest(directory);
    if (manifest) return manifest.type === "module" ? "esm" : "cjs";
  }
  return "cjs";
}

export function refuseOthersFile(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && (stats.size === 0 || pluginsBuiltInto(path)))) return;
  const message = `${path} exists, and was not made by cuecard build.`;
  throw new DiagnosticError({ code: "file_exists", message, target: path, fix: "Give --out another path." });
}

/** Runs the file where nothing is installed beside it, and throws if a plugin in it does not load there. */
export function tryAlone(text: string, format: ModuleFormat, root: string, specifiers: string[]): void {
  const directory = mkdtempSync(join(tmpdir(), "cuecard-build-"));
  try {
    const file = join(directory, format === "esm" ? "runtime.mjs" : "runtime.cjs");
    writeFileSync(file, text);
    const options = { encoding: "utf8", timeout: TRIAL_LIMIT_MS, maxBuffer: 2 ** 26 } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [file, "plugins", "-C", root, "--json"], options);
    const problem = status === 0 && stdout ? loadProblem(stdout, specifiers) : oneLine(stderr, 300);
    if (problem === undefined) return;
    throw new DiagnosticError({
      code: "build_failed",
      message: `A plugin does not load once it is bundled. ${problem}`,
      fix: "Have it import what it needs by a fixed name, and read no file beside its own code.",
    });
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

function loadProblem(json: string, specifiers: string[]): string | undefined {
  const { status } = JSON.parse(json) as { status: Diagnostic[] };
  const isBundled = ({ target }: Diagnostic): boolean => specifiers.some((each) => target === `plugins.${each}`);
  return status.find(isBundled)?.message;
}
