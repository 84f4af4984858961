import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { parseFrontMatter } from "@cuecard/core";
import { isTextOf } from "../specs/places.ts";
import type { Spec } from "../specs/spec-index.ts";
import { readTextOrNothing } from "../specs/spec-text.ts";

/** A spec's text, parted by how much each part says of its subject. */
export interface Document {
  spec: Spec;
  /** Its id and title. */
  name: string;
  /** Its description and headings. */
  summary: string;
  body: string;
}

/** A spec that cannot be read is known by its id alone. */
export function readDocument(root: string, spec: Spec): Document {
  const { fields, body: main } = parseFrontMatter(readTextOrNothing(root, spec.path));
  const body = [main, ...listCompanions(root, spec).map((path) => readTextOrNothing(root, path))].join("\n\n");
  const title = fields.title ?? /^# (.*)/m.exec(body)?.[1] ?? "";
  const description = fields.desc ?? fields.description ?? /^## Purpose\s+(.*)/m.exec(body)?.[1] ?? "";
  const headings = body.match(/^#{2,3} .*/gm) ?? [];
  return { spec, name: `${spec.id}\n${title}`, summary: [description, ...headings].join("\n"), body };
}

/** The other texts of a spec that is a folder of them. */
function listCompanions(root: string, { path }: Spec): string[] {
  const folder = posix.dirname(path);
  if (!isTextOf(path, `${folder}/other.md`)) return [];
  const paths = readdirSync(`${root}/${folder}`).map((name) => `${folder}/${name}`);
  return paths.filter((other) => other !== path && isTextOf(path, other)).sort();
}
