import { type Diagnostic, messageOf, nearestName, parseFrontMatter } from "@cuecard/core";
import type { Project } from "../settings.ts";
import { type Claim, claimRows, parseClaim } from "./claims.ts";
import { type Candidate, chooseIds, discover, unreadable } from "./discover.ts";
import { listPlaces } from "./places.ts";
import { findPosition, type Head, type SpecIndex } from "./spec-index.ts";
import { readSpecText } from "./spec-text.ts";

export interface Scan {
  index: SpecIndex;
  /** Each claim, with the spec's path or the config key that makes it. */
  claims: (Claim & { written: string; origin: string })[];
  problems: Diagnostic[];
}

/** Finds every spec. A file that `track` calls unchanged is taken from `previous` and not read again. */
export function scanSpecs(
  { root, options }: Pick<Project, "root" | "options">,
  track: (path: string) => boolean = () => false,
  previous?: SpecIndex,
): Scan {
  const index: SpecIndex = { specs: [], claims: [] };
  const scan: Scan = { index, claims: [], problems: [] };
  const known = new Map(previous?.specs.map((spec) => [spec.path, spec.head]));
  const heads = new Map<string, Head>();
  const takenIds = new Set<string>();

  const addSpecs = (candidates: Candidate[], isPlain: boolean): void => {
    const ids = chooseIds(candidates, takenIds);
    for (const [position, { path }] of candidates.entries()) {
      index.specs.push({ id: ids[position] ?? "", path, head: heads.get(path) ?? {}, ...(isPlain && { isPlain }) });
    }
  };
  const addClaim = (written: string, origin: string, position: number): void => {
    const claim = parseClaim(written, root);
    if (!claim) return void scan.problems.push(claimOutside(written, origin));
    scan.claims.push({ ...claim, written, origin });
    index.claims.push(...claimRows(claim, position));
  };

  const plainDocuments: Candidate[] = [];
  for (const place of listPlaces(options.roots)) {
    const specs: Candidate[] = [];
    for (const candidate of discover(place, { root, track, problems: scan.problems })) {
      const { path } = candidate;
      if (heads.has(path)) continue;
      const head = (track(path) && known.get(path)) || readHead(root, path);
      heads.set(path, head);
      if (head.problem) scan.problems.push(head.problem);
      if (place.layout === "documents" && !head.code) plainDocuments.push(candidate);
      else specs.push(candidate);
    }
    addSpecs(specs, false);
  }
  // These choose their ids last, so that adding a note to a folder never renames a spec that claims code.
  addSpecs(plainDocuments, true);

  for (const [position, { path, head }] of index.specs.entries()) {
    for (const written of head.code ?? []) addClaim(written, path, position);
  }
  for (const [written, ids] of Object.entries(options.owners)) {
    for (const id of [ids].flat()) {
      const position = findPosition(index, id);
      const spec = index.specs[position];
      const origin = "plugins.spec-pointer.owners";
      if (spec) {
        addClaim(written, origin, position);
        spec.hasOwners = true;
        delete spec.isPlain;
      } else scan.problems.push({ severity: "warning", ...unknownSpec(index, id), target: origin });
    }
  }
  index.claims.sort();
  return scan;
}

function readHead(root: string, path: string): Head {
  let text: string;
  try {
    text = readSpecText(root, path);
  } catch (error) {
    return { problem: unreadable(path, messageOf(error), "Make it readable text of at most 1 MB.") };
  }
  const { fields, body } = parseFrontMatter(text);
  if (body === text && /^---[ \t]*\n\s*[\w-]+:/.test(text.trimStart())) {
    const message = `The front matter of ${path} is never closed, so it claims no code.`;
    const fix = "End the front matter with a line of three dashes.";
    return { problem: { severity: "warning", code: "spec_malformed", message, target: path, fix } };
  }
  const { code } = fields;
  if (code === undefined) return {};
  return { code: typeof code === "string" ? code.split(/,\s+/).filter(Boolean) : code };
}

function claimOutside(written: string, origin: string): Diagnostic {
  const message = `${origin} claims ${written}, which is not a path inside the project.`;
  const fix = "Write the claim relative to the project's root.";
  return { severity: "warning", code: "spec_claim_outside", message, target: origin, fix };
}

export function unknownSpec(index: SpecIndex, id: string): Omit<Diagnostic, "severity"> {
  const ids = index.specs.map((spec) => spec.id);
  const qualified = ids.filter((other) => other.endsWith(`_${id}`));
  const nearest = qualified.join(" or ") || nearestName(id, ids);
  const fix = nearest ? `Did you mean ${nearest}?` : "Look for it with `cuecard spec find`.";
  return { code: "spec_unknown", message: `No spec has the id ${id}.`, fix };
}
