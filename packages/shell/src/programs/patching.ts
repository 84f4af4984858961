import { basename } from "node:path";
import { patchedFiles } from "@cuecard/core";
import { isKnown } from "../analysis/unknowns.ts";
import { type DiffTarget, diffTargets } from "../formats/diff.ts";
import type { Call } from "./call.ts";
import { Options } from "./options.ts";
import type { Handler } from "./usage.ts";

function stripped(path: string, levels: number): string {
  return path.split("/").slice(levels).join("/");
}

/** What the diff in `files`, or in the input, changes. */
function targetsIn(call: Call, files: string[]): DiffTarget[] {
  const text = call.textOf(files);
  const targets = diffTargets(call.analysis.unknowns.reveal(text));
  // As in `git diff -- vault | patch`: the paths that its maker was given stand for those in it.
  return targets.length > 0 || isKnown(text) ? targets : [{ path: text.trim(), hasPrefix: false, isRemoved: false }];
}

export const patch: Handler = (call, args) => {
  const options = new Options(args, {
    valued: "-p --strip -i --input -d --directory -o --output -r --reject-file -F --fuzz -z --suffix -B -V -D",
  });
  const [target, patchFile] = options.operands;
  const levels = options.value("-p --strip");
  call.enter(options.value("-d --directory"));
  const files = patchFile ? [patchFile] : options.values("-i --input");
  for (const file of files) call.read(file);
  if (options.has("--dry-run --check -C")) return;
  call.raise("changes");
  const named = options.value("-o --output") ?? target;
  if (named !== undefined) return void (named === "-" || call.write(named));
  for (const { path, hasPrefix, isRemoved } of targetsIn(call, files)) {
    const guess = (): string => [path, stripped(path, 1)].find((name) => call.exists(name)) ?? basename(path);
    const name = !hasPrefix ? path : levels === undefined ? guess() : stripped(path, Number(levels));
    call[isRemoved ? "remove" : "write"](name);
  }
};

/** `git apply` and `git am`. */
export const gitApply: Handler = (call, args) => {
  const options = new Options(args, { valued: "-p -C --directory --exclude --include --whitespace" });
  for (const file of options.operands) call.read(file);
  if (options.has("--check --stat --numstat --summary") && !options.has("--apply")) return;
  call.raise("changes");
  if (options.has("--cached")) return;
  const targets = targetsIn(call, options.operands);
  call.enter(options.value("--directory"));
  for (const { path, hasPrefix, isRemoved } of targets) {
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
