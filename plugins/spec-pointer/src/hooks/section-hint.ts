import type { Spec } from "../specs/spec-index.ts";
import { describeSection } from "../wording.ts";

/** A sentence, with a space before it, that says where in a long spec to look for a file. Empty if no part fits. */
export async function renderSectionHint(root: string, spec: Spec, file: string): Promise<string> {
  const { findFileSection } = await import("../sections/find-section.ts");
  const section = findFileSection(root, spec, file);
  return section ? ` ${describeSection(spec, section)}` : "";
}
