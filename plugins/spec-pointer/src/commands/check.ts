import { existsSync } from "node:fs";
import { join } from "node:path";
import { type CommandResult, type Diagnostic, DiagnosticError } from "@cuecard/core";
import { findBase, requireGit, tryGit } from "@cuecard/files";
import type { CliContext } from "../settings.ts";
import { isTextOf } from "../specs/places.ts";
import { scanSpecs } from "../specs/scan.ts";
import { findOwners, isCode, type SpecIndex } from "../specs/spec-index.ts";
import { splitPaths } from "../split-paths.ts";
import { listSome, plain } from "../wording.ts";
import { brokenLinks, deadClaims, hubs } from "./findings.ts";

export function checkSpecs(request: { base: string | undefined; strict: boolean }, context: CliContext): CommandResult {
  const { root, options } = context;
  const base = findBase(context, request.base ?? options.base);
  const fork = tryGit(context, "merge-base", base.commit, "HEAD");
  if (!fork) {
    throw new DiagnosticError({
      code: "spec_base_unknown",
      message: `${base.name} shares no history with HEAD.`,
      fix: "In a shallow clone, run `git fetch --unshallow` first.",
    });
  }
  const untracked = splitPaths(requireGit(context, "ls-files", "-z", "--others", "--exclude-standard"));
  const tracked = new Set(splitPaths(requireGit(context, "ls-files", "-z")));
  const edited = splitPaths(requireGit(context, "diff", "-z", "--name-only", "--no-renames", "--relative", fork, "--"));
  const changed = [...edited, ...untracked];
  const files = [...tracked, ...untracked].filter((path) => existsSync(join(root, path)));

  const scan = scanSpecs(context);
  const { index } = scan;
  const code = files.filter((path) => isCode(index, path));
  const status = [
    ...drift(index, changed, request.strict ? "error" : "warning"),
    ...scan.problems,
    ...deadClaims(root, scan.claims, files),
    ...hubs(index, code, options.maxOwners),
    ...brokenLinks(root, index),
  ];
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const scope = `${counted(index.specs.length, "spec")} and ${counted(changed.length, "file")} changed since ${base.name}`;
  return { data: { base: base.name }, text: `Checked ${scope}: ${counted(status.length, "finding")}.`, status };
}

/** The changed files of which no owner changed. */
function drift(index: SpecIndex, changed: string[], severity: Diagnostic["severity"]): Diagnostic[] {
  const texts = changed.filter((path) => !isCode(index, path));
  const code = changed.filter((path) => isCode(index, path));
  return code.flatMap((file) => {
    const owners = findOwners(index, file);
    if (!owners[0] || owners.some((owner) => texts.some((text) => isTextOf(owner.path, text)))) return [];
    const message = `${plain(file)} changed, and its spec did not: ${listSome(owners, ({ id }) => plain(id))}.`;
    const fix = `If the behaviour changed, update ${plain(owners[0].path)}.`;
    return [{ severity, code: "spec_drift", message, target: file, fix }];
  });
}
