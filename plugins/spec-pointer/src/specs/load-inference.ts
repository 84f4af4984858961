import type { InferSpecs } from "../infer/infer-specs.ts";
import type { Project } from "../settings.ts";
import type { SpecIndex } from "./spec-index.ts";

/** Inference, whose code is loaded only for a project that has a spec with no claims. */
export async function loadInference(
  project: Project,
  index: SpecIndex,
  limitMs = Number.POSITIVE_INFINITY,
): Promise<InferSpecs> {
  const isWanted = project.options.infer !== false && index.specs.some((spec) => !spec.head.code && !spec.hasOwners);
  if (!isWanted) return () => [];
  const { prepareInference } = await import("../infer/infer-specs.ts");
  return prepareInference(project, index, limitMs);
}
