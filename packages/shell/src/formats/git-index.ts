// An entry's times, mode, size and SHA-1 come before its flags.
const FLAGS_AT = 60;
const IS_EXTENDED = 0x4000;

/** The paths in a git index of version 2 or 3; undefined for any other, and in a repository that uses SHA-256. */
export function indexedPaths(bytes: Buffer): string[] | undefined {
  if (bytes.length < 12 || bytes.toString("latin1", 0, 4) !== "DIRC" || bytes.readUInt32BE(4) > 3) return undefined;
  const paths: string[] = [];
  for (let at = 12, left = bytes.readUInt32BE(8); left > 0; left--) {
    if (at + FLAGS_AT + 2 > bytes.length) return undefined;
    const flags = bytes.readUInt16BE(at + FLAGS_AT);
    const start = at + FLAGS_AT + (flags & IS_EXTENDED ? 4 : 2);
    const end = start + (flags & 0xfff);
    if (bytes.indexOf(0, start) !== end) return undefined;
    paths.push(bytes.toString("utf8", start, end));
    // One to eight NULs pad the entry to a multiple of eight bytes.
    at += (end - at + 8) & ~7;
  }
  return paths;
}
