import type { Diagnostic, Environment } from "@cuecard/core";
import { recoverIfInterrupted } from "../archive/recover.ts";
import { fail } from "../messages.ts";
import { openProject, type Project } from "../project/project.ts";
import { type Root, resolveRoot } from "../project/root.ts";

/** One run of a subcommand. */
export interface Call {
  cwd: string;
  env: Environment;
  json: boolean;
  /** The one word that a subcommand may take besides its flags. */
  operand: string | undefined;
  has(flag: string): boolean;
  value(flag: string): string | undefined;
  /** Left out under `--json`, and where nobody can answer. */
  confirm: ((question: string) => Promise<boolean>) | undefined;
  /** For the reader, beside the answer: they are no part of the JSON document. */
  notes: Diagnostic[];
  /** Set once it is known. */
  root?: Root;
}

export interface Answer {
  /** What to print with `--json`. */
  document?: unknown;
  /** The lines to print without `--json`. */
  lines?(): string[];
  /** The findings in the document, to print with those lines. */
  findings?: Diagnostic[];
  failed?: boolean;
}

/** Finds the project that a call is about. With `allowImplicit`, that may be a `cwd` that has no `openspec/` yet. */
export async function openRoot(call: Call, allowImplicit = true): Promise<{ root: Root; project: Project }> {
  if (call.has("store-path")) {
    const fix = "Register the folder with `store register PATH`, then pass --store ID.";
    fail("store_path_not_supported", "A store is chosen by its id, not by --store-path.", fix, "store.id");
  }
  const root = await resolveRoot({ cwd: call.cwd, env: call.env, store: call.value("store"), allowImplicit });
  const project = openProject(root.path, call.env);
  call.root = root;
  call.notes.push(...(await recoverIfInterrupted(project)));
  return { root, project };
}

/** Tells the reader of each setting in the config that had to be left out. */
export async function noteConfigProblems(call: Call, project: Project): Promise<void> {
  const { path, problems } = await project.config();
  for (const problem of problems) {
    const message = `Some of ${path} is ignored: ${problem}.`;
    call.notes.push({ severity: "warning", code: "openspec_config_ignored", message, fix: "Correct the file." });
  }
}

/** Goes on under `--yes` or when the user agrees; else calls `refuse`, telling it whether the user was asked. */
export async function requireConsent(call: Call, question: string, refuse: (asked: boolean) => never): Promise<void> {
  if (!call.has("yes") && !(await call.confirm?.(question))) refuse(call.confirm !== undefined);
}

/** The order in which OpenSpec lists names. */
export function byName(a: string, b: string): number {
  return a.localeCompare(b);
}

/** Rows with their columns lined up. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}
