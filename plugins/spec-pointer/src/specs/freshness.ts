import { claimantsOf } from "./claims.ts";
import { type SpecIndex, specAt, type Watched } from "./spec-index.ts";
import { digestNow, foldStamp } from "./stamps.ts";

/** Past this many specs, looking at each would take most of a hook's time, so files that have owners settle for those. */
const LARGE_TREE = 500;

const isUnchanged = ({ paths, digest }: Watched, root: string): boolean => digestNow(root, paths) === digest;

/** Any spec can come to claim any file, and an edit in place leaves no trace on its folder, so each is looked at. */
export function isCurrent(index: SpecIndex, root: string, about: string[] | undefined): boolean {
  const isOwned = (file: string): boolean => claimantsOf(index.claims, file).length > 0;
  if (index.ids.length > LARGE_TREE && about?.every(isOwned)) return keepOwners(index, root, about);
  return [index.outline, index.texts, leavesOf(index, index.ids.keys())].every((each) => isUnchanged(each, root));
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
