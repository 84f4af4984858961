import type { Block } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { loadInference } from "../specs/load-inference.ts";
import type { Spec } from "../specs/spec-index.ts";
import { plain, pointerTo } from "../wording.ts";
import { type Governed, loadEventIndex } from "./governed.ts";
import { isInView, readPointerId } from "./in-view.ts";
import { renderSectionHint } from "./section-hint.ts";

/** Of a hook's two seconds, the most that goes on reading history and specs. */
const INFERENCE_LIMIT_MS = 800;
const MAX_FILES = 20;
const MAX_POINTERS = 3;

/** The likeliest spec of each file that has no owner, where there is one. */
export async function inferForFiles(files: Governed[], context: HookContext): Promise<Map<string, Spec>> {
  const inferred = new Map<string, Spec>();
  const unowned = files.filter(({ owners }) => owners.length === 0).slice(0, MAX_FILES);
  if (unowned.length === 0) return inferred;
  const inferSpecs = await loadInference(context, await loadEventIndex(context), INFERENCE_LIMIT_MS);
  for (const { path } of unowned) {
    const [spec] = inferSpecs(path);
    if (spec) inferred.set(path, spec);
  }
  return inferred;
}

/** One line for each inferred spec that the agent does not have in view. It is only ever a line: no gate sees it. */
export async function inferredPointers(inferred: Map<string, Spec>, context: HookContext): Promise<Block[]> {
  const blocks = new Map<string, Block>();
  for (const [file, spec] of inferred) {
    const id = readPointerId(spec);
    if (blocks.size === MAX_POINTERS || blocks.has(id) || isInView(spec, context)) continue;
    const hint = await renderSectionHint(context.root, spec, file);
    const content = `${plain(file)} is probably covered by ${pointerTo(context.root, spec)}.${hint}`;
    blocks.set(id, { id, name: "Likely spec", content, lifetime: "once" });
  }
  return [...blocks.values()];
}
