import type { Diagnostic } from "@cuecard/core";
import { type Claimant, findClaimants } from "./claims.ts";
import { findFeatureName, isInFixedPlace, isMarkdown } from "./places.ts";

export interface Spec {
  id: string;
  /** Its main file, relative to the root. */
  path: string;
}

/** What a spec's front matter says. */
export interface Head {
  /** Left out when there is no `code` key. */
  code?: string[];
  problem?: Diagnostic;
}

export interface IndexedSpec extends Spec {
  head: Head;
  /** Set on a document under `roots` for which nothing is claimed. It has an id, and is otherwise an ordinary file. */
  isPlain?: boolean;
  /** Set when `owners` in config claims code for it. */
  hasOwners?: boolean;
}

/** Every spec of a project. It holds none of their text. */
export interface SpecIndex {
  specs: IndexedSpec[];
  /** The sorted rows of `claimRows`. */
  claims: string[];
}

export type Owner = Spec & Omit<Claimant, "position">;

export function specAt(index: SpecIndex, position: number): Spec {
  const { id = "", path = "" } = index.specs[position] ?? {};
  return { id, path };
}

export function isSpecFile(index: SpecIndex, path: string): boolean {
  return isMarkdown(path) && index.specs.some((spec) => spec.path === path && !spec.isPlain);
}

/** Whether a spec could govern this file: it is not a spec, and is not kept with one. */
export function isCode(index: SpecIndex, path: string): boolean {
  return !isInFixedPlace(path) && !isSpecFile(index, path);
}

/** The specs that govern a file, the closest claim first. */
export function findOwners(index: SpecIndex, path: string): Owner[] {
  return findClaimants(index.claims, path).map(({ position, ...claim }) => ({ ...specAt(index, position), ...claim }));
}

/** The position of the spec with this id; else of the only one that has it as an alias; or -1. */
export function findPosition({ specs }: SpecIndex, written: string): number {
  const id = written.trim().normalize();
  const exact = specs.findIndex((spec) => spec.id === id);
  if (exact >= 0) return exact;
  const lower = id.toLowerCase();
  const inOtherCase = specs.flatMap((spec, position) => (spec.id.toLowerCase() === lower ? [position] : []));
  if (inOtherCase.length === 1) return inOtherCase[0] as number;
  const close = specs.flatMap((spec, position) => (listAliases(spec).includes(lower) ? [position] : []));
  return close.length === 1 ? (close[0] as number) : -1;
}

/** In lower case: its id, its Spec Kit folder, and for `0007-queue` or `adr-0007-queue` the part up to the number or after it. */
function listAliases({ id, path }: Spec): string[] {
  const [, numbered = id, title = id] = /^((?:adr-|rfc-)?\d+)-(.+)/i.exec(id) ?? [];
  return [id, findFeatureName(path) ?? id, numbered, title].map((alias) => alias.normalize().toLowerCase());
}

export function findSpec(index: SpecIndex, id: string): Spec | undefined {
  const position = findPosition(index, id);
  return position < 0 ? undefined : specAt(index, position);
}

/** The ids in a text's `[[links]]`, each once, without a `|label` or `#heading`. */
export function linkedIds(text: string): string[] {
  const links = text.matchAll(/\[\[([^[\]|#\n]{1,200})(?:[|#][^[\]\n]{0,200})?\]\]/g);
  return [...new Set(Array.from(links, ([, id = ""]) => id.trim().normalize()))];
}
