import { basename } from "node:path";
import { patchedFiles } from "@cuecard/core";
import { diffTargets } from "../formats/diff.ts";
import type { Call } from "./call.ts";
import { Options } from "./options.ts";
import type { Handler } from "./usage.ts";

function stripped(path: string, levels: number): string {
  return path.split("/").slice(levels).join("/");
}

function diffIn(call: Call, files: string[]): string {
  for (const file of files) call.read(file);
  return call.analysis.unknowns.reveal(call.textOf(files));
}

export const patch: Handler = (call, args) => {
  const options = new Options(args, {
    valued: "-p --strip -i --input -d --directory -o --output -r --reject-file -F --fuzz -z --suffix -B -V -D",
  });
  const [target, patchFile] = options.operands;
  const levels = options.value("-p --strip");
  call.enter(options.value("-d --directory"));
  const diff = diffIn(call, patchFile ? [patchFile] : options.values("-i --input"));
  if (options.has("--dry-run --check -C")) return;
  call.raise("changes");
  const named = options.value("-o --output") ?? target;
  if (named !== undefined) return void (named === "-" || call.write(named));
  for (const { path, hasPrefix, isRemoved } of diffTargets(diff)) {
    const guess = (): string => [path, stripped(path, 1)].find((name) => call.exists(name)) ?? basename(path);
    const name = !hasPrefix ? path : levels === undefined ? guess() : stripped(path, Number(levels));
    call[isRemoved ? "remove" : "write"](name);
  }
};

/** `git apply` and `git am`. */
export const gitApply: Handler = (call, args) => {
  const options = new Options(args, { valued: "-p -C --directory --exclude --include --whitespace" });
  const diff = diffIn(call, options.operands);
  if (options.has("--check --stat --numstat --summary") && !options.has("--apply")) return;
  call.raise("changes");
  if (options.has("--cached")) return;
  call.enter(options.value("--directory"));
  for (const { path, hasPrefix, isRemoved } of diffTargets(diff)) {
    call[isRemoved ? "remove" : "write"](hasPrefix ? stripped(path, Number(options.value("-p") ?? 1)) : path);
  }
};

/** Codex's editing tool, which models also run in the shell. */
export const applyPatch: Handler = (call, args) => {
  const { writes, deletes } = patchedFiles(args[0] ?? call.analysis.unknowns.reveal(call.input()));
  call.raise("changes");
  for (const path of writes) call.write(path);
  for (const path of deletes) call.remove(path);
};
