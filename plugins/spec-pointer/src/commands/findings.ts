import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, parseFrontMatter } from "@cuecard/core";
import { readTextFile } from "@cuecard/files";
import { claimRows, findClaimants } from "../specs/claims.ts";
import { type Scan, unknownSpec } from "../specs/scan.ts";
import { findOwners, findPosition, linkedIds, type SpecIndex } from "../specs/spec-index.ts";
import { readSpecText } from "../specs/spec-text.ts";
import { listSome, plain } from "../wording.ts";

const warning = (code: string, target: string, message: string, fix = ""): Diagnostic[] => [
  { severity: "warning", code, message, target, fix },
];

export function deadClaims(root: string, claims: Scan["claims"], files: string[]): Diagnostic[] {
  const table = claims.flatMap(claimRows).sort();
  const live = new Set(files.flatMap((file) => findClaimants(table, file).map(({ position }) => position)));
  return claims.flatMap(({ path, symbol, written, origin }, position) => {
    const exists = live.has(position) || existsSync(join(root, path));
    if (exists && mayHold(join(root, path), symbol)) return [];
    const cause = exists ? `${plain(path)} does not hold that name` : "no file matches it";
    const message = `${plain(origin)} claims ${plain(written)}, and ${cause}.`;
    return warning("spec_claim_dead", origin, message, "Correct the claim, or remove it.");
  });
}

/** False only when the file can be read and lacks the last name in `symbol`. */
function mayHold(file: string, symbol: string): boolean {
  const name = symbol.match(/[\p{L}\p{N}_$]+/gu)?.at(-1);
  try {
    return name === undefined || (readTextFile(file)?.includes(name) ?? true);
  } catch {
    return true;
  }
}

export function hubs(index: SpecIndex, files: string[], maxOwners: number): Diagnostic[] {
  return files.flatMap((file) => {
    const whole = findOwners(index, file).filter((owner) => owner.whole);
    if (whole.length <= maxOwners) return [];
    const names = listSome(whole, ({ id }) => plain(id));
    const message = `${plain(file)} is claimed whole by ${whole.length} specs, over the limit of ${maxOwners}: ${names}.`;
    return warning("spec_hub", file, message, "Split the file, claim `path#symbol`, or move claims to `related`.");
  });
}

export function brokenLinks(root: string, index: SpecIndex): Diagnostic[] {
  const ids = new Set(index.specs.map(({ id }) => id));
  const specs = index.specs.filter(({ isPlain }) => !isPlain);
  return specs.flatMap(({ path }) =>
    linkedIds(readProse(root, path))
      .filter((id) => !ids.has(id) && /^[\p{L}\p{M}\p{N}_.-]+$/u.test(id) && findPosition(index, id) < 0)
      .flatMap((id) => {
        const message = `${plain(path)} links to [[${id}]], and no spec has that id.`;
        return warning("spec_link_broken", path, message, unknownSpec(index, id).fix);
      }),
  );
}

/** A spec's body without code, in which a link is only a sample. The scan names unreadable specs. */
function readProse(root: string, path: string): string {
  try {
    const { body } = parseFrontMatter(readSpecText(root, path));
    const withoutFences = body.replace(/^[ \t]*(`{3,}|~{3,})[^\n]*(?:\n[\s\S]*?^[ \t]*\1[`~]*[ \t]*$|[\s\S]*)/gm, "");
    return withoutFences.replace(/``[^\n]*?``|`[^`\n]*`/g, "");
  } catch {
    return "";
  }
}
