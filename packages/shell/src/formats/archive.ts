const MAX_UNPACKED_BYTES = 32 * 1024 * 1024;
const MAX_MEMBERS = 5000;
const BLOCK = 512;

/** The names in a zip or tar archive, gzipped or not; undefined for any other format, or one too large. */
export function archiveMembers(bytes: Buffer): string[] | undefined {
  const names = readMembers(bytes);
  return names && names.length <= MAX_MEMBERS ? names : undefined;
}

function readMembers(bytes: Buffer): string[] | undefined {
  try {
    if (bytes.toString("latin1", 0, 2) === "PK") return zipMembers(bytes);
    if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return tarMembers(bytes);
    // Not imported, because loading zlib would slow every other command.
    return tarMembers(process.getBuiltinModule("node:zlib").gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES }));
  } catch {
    return undefined;
  }
}

function tarMembers(bytes: Buffer): string[] | undefined {
  const field = (start: number, length: number): string =>
    bytes.toString("utf8", start, start + length).split("\0")[0] ?? "";
  if (!field(257, 6).startsWith("ustar")) return undefined;
  const names: string[] = [];
  let longName: string | undefined;
  for (let at = 0; at + BLOCK <= bytes.length && bytes[at] !== 0 && names.length <= MAX_MEMBERS; ) {
    const size = Math.max(0, Number.parseInt(field(at + 124, 12), 8) || 0);
    const type = field(at + 156, 1);
    if (type === "L") longName = field(at + BLOCK, size);
    else if (type === "x") longName = /^\d+ path=(.*)$/m.exec(field(at + BLOCK, size))?.[1];
    else if (type !== "g" && type !== "K") {
      const prefix = field(at + 257, 6) === "ustar" ? field(at + 345, 155) : "";
      names.push(longName ?? (prefix ? `${prefix}/` : "") + field(at, 100));
      longName = undefined;
    }
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
  }
  return names;
}

function zipMembers(bytes: Buffer): string[] {
  const names: string[] = [];
  let at = bytes.readUInt32LE(bytes.lastIndexOf("PK\x05\x06", undefined, "latin1") + 16);
  while (bytes.readUInt32LE(at) === 0x02014b50 && names.length <= MAX_MEMBERS) {
    const nameEnd = at + 46 + bytes.readUInt16LE(at + 28);
    names.push(bytes.toString("utf8", at + 46, nameEnd));
    at = nameEnd + bytes.readUInt16LE(at + 30) + bytes.readUInt16LE(at + 32);
  }
  return names;
}
