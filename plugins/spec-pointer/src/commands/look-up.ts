import { join, resolve } from "node:path";
import { type CommandResult, type Diagnostic, DiagnosticError } from "@cuecard/core";
import { isWithin, realPath, relativePath } from "@cuecard/files";
import type { CliContext } from "../settings.ts";
import { loadIndex } from "../specs/load-index.ts";
import { loadInference } from "../specs/load-inference.ts";
import { unknownSpec } from "../specs/scan.ts";
import { findOwners, findSpec, isCode, type Spec } from "../specs/spec-index.ts";
import { plain, pointerTo } from "../wording.ts";

type Listed = Spec & { inferred?: true };

export async function specOf(written: string[], context: CliContext): Promise<CommandResult> {
  const { root, cwd } = context;
  const index = await loadIndex(context);
  const inferSpecs = await loadInference(context, index);
  const findSpecs = (spellings: string[]): Listed[] => {
    const owners = spellings.flatMap((path) => findOwners(index, path)).map(({ id, path }) => ({ id, path }));
    const code = owners.length > 0 ? [] : spellings.filter((path) => isCode(index, path));
    const inferred = code.flatMap(inferSpecs).map((spec) => ({ ...spec, inferred: true as const }));
    return [...new Map([...owners, ...inferred].map((spec) => [spec.id, spec])).values()];
  };
  const status: Diagnostic[] = [];
  const files = written.map((file) => {
    const absolute = resolve(cwd, file.replaceAll("\\", "/"));
    const spellings = [absolute, realPath(absolute)].filter((spelling) => isWithin(root, spelling));
    const inside = spellings.map((spelling) => relativePath(root, spelling) || ".");
    if (inside.length === 0) {
      const message = `${file} lies outside the project at ${root}.`;
      status.push({ severity: "warning", code: "spec_path_outside", message, fix: "Run it in that file's project." });
    }
    return { path: inside[0] ?? relativePath(root, absolute), specs: findSpecs(inside) };
  });
  const describe = (spec: Listed): string => pointerTo(root, spec) + (spec.inferred ? " [inferred]" : "");
  const lines = files.map(({ path, specs }) => `${plain(path)}: ${specs.map(describe).join(", ") || "no spec"}`);
  return { data: { files }, text: lines.join("\n"), status };
}

export async function specPath(written: string, context: CliContext): Promise<CommandResult> {
  const index = await loadIndex(context);
  const id = written.trim().replace(/^\[\[(.*)\]\]$/, "$1");
  const spec = findSpec(index, id);
  if (!spec) throw new DiagnosticError(unknownSpec(index, id));
  return { data: { specs: [spec] }, text: join(context.root, spec.path) };
}
