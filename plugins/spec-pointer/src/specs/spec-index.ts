import { type Claimant, claimantsOf } from "./claims.ts";

/** Paths, with the digest of their stamps at the time of the scan. */
export interface Watched {
  paths: string[];
  digest: number;
}

/** Every spec of a project, in a form that is quick to load. It holds none of their text. */
export interface SpecIndex {
  /** The directories that were searched, but for leaves, and the files that git changes at a checkout. */
  outline: Watched;
  /** The files that are specs, or would be with a claim. */
  texts: Watched;
  ids: string[];
  /** Where in `texts` each spec's file is. */
  files: number[];
  /** For each spec, the stamp of its file. */
  fileStamps: number[];
  /** For each spec, the stamp of its directory if that is a leaf, else 0. */
  leafStamps: number[];
  /** The sorted rows of `claimRows`. */
  claims: string[];
}

export interface Spec {
  id: string;
  /** Its main file, relative to the root. */
  path: string;
}

export type Owner = Spec & Omit<Claimant, "position">;

export function specAt(index: SpecIndex, position: number): Spec {
  return { id: index.ids[position] ?? "", path: index.texts.paths[index.files[position] ?? -1] ?? "" };
}

export function allSpecs(index: SpecIndex): Spec[] {
  return index.ids.map((_, position) => specAt(index, position));
}

export function isSpecFile(index: SpecIndex, path: string): boolean {
  return /\.(mdx?|markdown)$/i.test(path) && index.files.includes(index.texts.paths.indexOf(path));
}

/** The specs that govern a file, the closest claim first. */
export function ownersOf(index: SpecIndex, path: string): Owner[] {
  return claimantsOf(index.claims, path).map(({ position, ...claim }) => ({ ...specAt(index, position), ...claim }));
}

/** The position of the spec with this id; else of the only one whose id or folder has it in any letter case; or -1. */
export function positionOf(index: SpecIndex, written: string): number {
  const id = written.trim().normalize();
  const exact = index.ids.indexOf(id);
  if (exact >= 0) return exact;
  const lower = id.toLowerCase();
  const close = allSpecs(index).flatMap((spec, position) => {
    const numbered = spec.path.startsWith("specs/") ? spec.path.split("/")[1] : undefined;
    return spec.id.toLowerCase() === lower || numbered?.normalize().toLowerCase() === lower ? [position] : [];
  });
  return close.length === 1 ? (close[0] as number) : -1;
}

export function findSpec(index: SpecIndex, id: string): Spec | undefined {
  const position = positionOf(index, id);
  return position < 0 ? undefined : specAt(index, position);
}

/** The ids in a text's `[[links]]`, each once, without a `|label` or `#heading`. */
export function linkedIds(text: string): string[] {
  const links = text.matchAll(/\[\[([^[\]|#\n]{1,200})(?:[|#][^[\]\n]{0,200})?\]\]/g);
  return [...new Set(Array.from(links, ([, id = ""]) => id.trim().normalize()))];
}
