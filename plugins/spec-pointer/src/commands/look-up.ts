import { isAbsolute, join, relative, resolve } from "node:path";
import { type CommandResult, type Diagnostic, DiagnosticError } from "@cuecard/core";
import { realPath } from "@cuecard/files";
import type { CliContext } from "../settings.ts";
import { loadIndex } from "../specs/load-index.ts";
import { tidyPath } from "../specs/places.ts";
import { unknownSpec } from "../specs/scan.ts";
import { findSpec, ownersOf } from "../specs/spec-index.ts";
import { plain, pointerTo } from "../wording.ts";

export async function specOf(written: string[], context: CliContext): Promise<CommandResult> {
  const { root, cwd } = context;
  const index = await loadIndex(context);
  const status: Diagnostic[] = [];
  const files = written.map((file) => {
    const absolute = resolve(cwd, file.replaceAll("\\", "/"));
    const inside = [absolute, realPath(absolute)].flatMap((spelling) => pathWithin(root, spelling) ?? []);
    if (inside.length === 0) {
      const message = `${file} lies outside the project at ${root}.`;
      status.push({ severity: "warning", code: "spec_path_outside", message, fix: "Run it in that file's project." });
    }
    const owners = new Map(inside.flatMap((path) => ownersOf(index, path)).map(({ id, path }) => [id, { id, path }]));
    return { path: inside[0] ?? tidyPath(relative(root, absolute)), specs: [...owners.values()] };
  });
  const lines = files.map(
    ({ path, specs }) => `${plain(path)}: ${specs.map((spec) => pointerTo(root, spec)).join(", ") || "no spec"}`,
  );
  return { data: { files }, text: lines.join("\n"), status };
}

export async function specPath(written: string, context: CliContext): Promise<CommandResult> {
  const index = await loadIndex(context);
  const id = written.trim().replace(/^\[\[(.*)\]\]$/, "$1");
  const spec = findSpec(index, id);
  if (!spec) throw new DiagnosticError(unknownSpec(index, id));
  return { data: { specs: [spec] }, text: join(context.root, spec.path) };
}

function pathWithin(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute);
  return isAbsolute(path) || /^\.\.([/\\]|$)/.test(path) ? undefined : tidyPath(path) || ".";
}
