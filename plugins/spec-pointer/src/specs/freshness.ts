import { claimantsOf } from "./claims.ts";
import { type SpecIndex, specAt, type Watched } from "./spec-index.ts";
import { digestNow, foldStamp } from "./stamps.ts";

/** Past this many specs, looking at every leaf directory would take most of a hook's time. */
const LARGE_TREE = 500;

const isUnchanged = ({ paths, digest }: Watched, root: string): boolean => digestNow(root, paths) === digest;

/** Any spec can come to claim any file, and an edit in place leaves no trace on its folder, so each is looked at. */
export function isCurrent(index: SpecIndex, root: string, about: string[] | undefined): boolean {
  if (!isUnchanged(index.outline, root) || !isUnchanged(index.texts, root)) return false;
  return isUnchanged(leavesOf(index, leavesThatMatter(index, about)), root);
}

/** Whether these files still have the owners that the index gives them. Another spec may have joined those. */
export function keepOwners(index: SpecIndex, root: string, files: string[]): boolean {
  const positions = files.flatMap((file) => claimantsOf(index.claims, file).map(({ position }) => position));
  const own = leavesOf(index, positions);
  for (const position of positions) {
    own.paths.push(specAt(index, position).path);
    own.digest = foldStamp(own.digest, index.fileStamps[position] ?? 0);
  }
  return isUnchanged(own, root) && isUnchanged(index.outline, root);
}

function leavesOf(index: SpecIndex, positions: Iterable<number>): Watched {
  const leaves: Watched = { paths: [], digest: 0 };
  for (const position of positions) {
    const stamp = index.leafStamps[position];
    if (!stamp) continue;
    const file = index.texts.paths[index.files[position] ?? -1] ?? "";
    leaves.paths.push(file.slice(0, file.lastIndexOf("/")));
    leaves.digest = foldStamp(leaves.digest, stamp);
  }
  return leaves;
}

/**
 * A leaf directory shows only that a spec was nested in it. In a large tree, for files that have owners already,
 * the owners' own leaves are enough: a spec nested elsewhere could only be one more owner, and a checkout or an
 * agent's write is noticed by other means.
 */
function leavesThatMatter(index: SpecIndex, about: string[] | undefined): Iterable<number> {
  const owners = index.ids.length > LARGE_TREE ? about?.map((path) => claimantsOf(index.claims, path)) : undefined;
  if (!owners || owners.some((found) => found.length === 0)) return index.leafStamps.keys();
  return new Set(owners.flat().map(({ position }) => position));
}
