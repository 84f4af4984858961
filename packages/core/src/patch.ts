/** The files that a patch in the `*** Begin Patch` format writes, and those of them that it removes or moves away. */
export function patchedFiles(patch: string): { writes: string[]; deletes: string[] } {
  const writes: string[] = [];
  const deletes: string[] = [];
  for (const [, verb, rest = ""] of patch.matchAll(
    /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm,
  )) {
    const path = rest.trim();
    const previous = writes.at(-1);
    if (!path) continue;
    if (verb === "Delete File") deletes.push(path);
    if (verb === "Move to" && previous !== undefined) deletes.push(previous);
    writes.push(path);
  }
  return { writes, deletes };
}
