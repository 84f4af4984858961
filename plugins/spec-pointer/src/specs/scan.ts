import { join, relative } from "node:path";
import { type Diagnostic, messageOf, nearestName, parseFrontMatter } from "@cuecard/core";
import { findWorktree, readTextFile } from "@cuecard/files";
import type { Project } from "../settings.ts";
import { type Claim, claimRows, parseClaim } from "./claims.ts";
import { chooseIds, discover, unreadable } from "./discover.ts";
import { placesOf } from "./places.ts";
import { positionOf, type SpecIndex, type Watched } from "./spec-index.ts";
import { foldStamp, settledStamp } from "./stamps.ts";

/** What one file's front matter said when it had this stamp. */
interface Head {
  stamp: number;
  /** Left out when there is no `code` key. */
  code?: string[];
  problem?: Diagnostic;
}

export type Heads = Record<string, Head>;

export interface Scan {
  index: SpecIndex;
  heads: Heads;
  /** Each claim, with the spec's path or the config key that makes it. */
  claims: (Claim & { written: string; origin: string })[];
  problems: Diagnostic[];
}

/** Finds every spec. A file that is unchanged since `known` was made is not read again. */
export function scanSpecs({ root, options }: Project, known: Heads = {}): Scan {
  const outline: Watched = { paths: [], digest: 0 };
  const texts: Watched = { paths: [], digest: 0 };
  const index: SpecIndex = { outline, texts, ids: [], files: [], fileStamps: [], leafStamps: [], claims: [] };
  const scan: Scan = { index, heads: {}, claims: [], problems: [] };
  const taken = new Set<string>();

  const addTo = (watched: Watched, path: string, stamp = settledStamp(`${root}/${path}`)): number => {
    watched.paths.push(path || ".");
    watched.digest = foldStamp(watched.digest, stamp);
    return stamp;
  };
  const watch = (path: string, stamp?: number): number => addTo(outline, path, stamp);
  const addClaim = (written: string, origin: string, position: number): void => {
    const claim = parseClaim(written, root);
    if (!claim) return void scan.problems.push(claimOutside(written, origin));
    scan.claims.push({ ...claim, written, origin });
    index.claims.push(...claimRows(claim, position));
  };

  for (const place of placesOf(options.roots)) {
    const specs = discover(place, { root, watch, problems: scan.problems }).filter(({ path, leafStamp = 0 }) => {
      if (scan.heads[path]) return false;
      const stamp = addTo(texts, path);
      const head = known[path]?.stamp === stamp ? known[path] : readHead(root, path, stamp);
      scan.heads[path] = head;
      if (head.problem) scan.problems.push(head.problem);
      if (place.layout === "documents" && !head.code) return false;
      const position = index.files.push(texts.paths.length - 1) - 1;
      index.fileStamps.push(stamp);
      index.leafStamps.push(leafStamp);
      for (const written of head.code ?? []) addClaim(written, path, position);
      return true;
    });
    for (const id of chooseIds(specs, taken)) index.ids.push(id);
  }
  for (const [written, ids] of Object.entries(options.owners)) {
    for (const id of [ids].flat()) {
      const position = positionOf(index, id);
      const origin = "plugins.spec-pointer.owners";
      if (position >= 0) addClaim(written, origin, position);
      else scan.problems.push({ severity: "warning", ...unknownSpec(index, id), target: origin });
    }
  }
  if (index.ids.length > 0) for (const path of checkoutMarks(root)) watch(path);
  index.claims.sort();
  return scan;
}

/** The files that git changes when it moves to another commit, which may change any spec. */
function checkoutMarks(root: string): string[] {
  const gitDirectory = findWorktree(root)?.gitDirectory;
  return gitDirectory ? ["HEAD", "logs/HEAD"].map((name) => relative(root, join(gitDirectory, name))) : [];
}

/** A spec's text. Throws an error whose message names the file and the cause. */
export function readSpecText(root: string, path: string): string {
  const text = readTextFile(`${root}/${path}`);
  if (text === undefined) throw new Error(`${path} is a link to nothing.`);
  if (text.includes("\0")) throw new Error(`${path} is not a text file.`);
  return text;
}

function readHead(root: string, path: string, stamp: number): Head {
  let text: string;
  try {
    text = readSpecText(root, path);
  } catch (error) {
    return { stamp, problem: unreadable(path, messageOf(error), "Make it readable text of at most 1 MB.") };
  }
  const { fields, body } = parseFrontMatter(text);
  if (body === text && /^---[ \t]*\n\s*[\w-]+:/.test(text.trimStart())) {
    const message = `The front matter of ${path} is never closed, so it claims no code.`;
    const fix = "End the front matter with a line of three dashes.";
    return { stamp, problem: { severity: "warning", code: "spec_malformed", message, target: path, fix } };
  }
  const { code } = fields;
  if (code === undefined) return { stamp };
  return { stamp, code: typeof code === "string" ? code.split(/,\s+/).filter(Boolean) : code };
}

function claimOutside(written: string, origin: string): Diagnostic {
  const message = `${origin} claims ${written}, which is not a path inside the project.`;
  const fix = "Write the claim relative to the project's root.";
  return { severity: "warning", code: "spec_claim_outside", message, target: origin, fix };
}

export function unknownSpec(index: SpecIndex, id: string): Omit<Diagnostic, "severity"> {
  const qualified = index.ids.filter((other) => other.endsWith(`_${id}`));
  const nearest = qualified.join(" or ") || nearestName(id, index.ids);
  const fix = nearest ? `Did you mean ${nearest}?` : "Look for it with `cuecard spec find`.";
  return { code: "spec_unknown", message: `No spec has the id ${id}.`, fix };
}
