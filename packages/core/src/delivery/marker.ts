/** A marker found where cuecard's text is delivered. */
export interface Sighting {
  key: string;
  /** Eight hex digits, or `GONE`. */
  hash: string;
  /** The length of the text that the marker ends. */
  length: number;
}

export const GONE = "gone";

export const MARKER_LINE: RegExp = /^\[cuecard:([^\s@\]]+)@([0-9a-f]{8}|gone)\]$/gm;

/** `<source>/<id>`, with whatever could end a marker, or be changed by a host, percent-encoded. */
export function keyOf(source: string, id: string): string {
  const encode = (char: string): string => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `${source}/${id.replace(/[^!-~\u00a1-\uffff]|[\s[\]<>@%&"\\]/g, encode)}`;
}

export function markerOf(key: string, hash: string): string {
  return `[cuecard:${key}@${hash}]`;
}

/** The markers in a text that is known to be cuecard's, in order. */
export function findMarkers(text: string): Sighting[] {
  if (text === "") return [];
  const sightings: Sighting[] = [];
  let start = 0;
  for (const { 0: line, 1: key = "", 2: hash = "", index } of text.matchAll(MARKER_LINE)) {
    sightings.push({ key, hash, length: index + line.length - start });
    start = index + line.length;
  }
  return sightings;
}

/** Text that can neither forge a marker nor open or close the tags that hosts wrap context in. */
export function defuse(text: string): string {
  // Each pattern is tried only where it could match, since compiling it costs more than running it.
  let safe = text.toWellFormed().replaceAll("\0", "\ufffd");
  if (safe.includes("\r")) safe = safe.replace(/\r\n?/g, "\n");
  if (safe.includes("[")) safe = safe.replace(/\[(?=cuecard:)/gi, "[ ");
  if (safe.includes("<")) safe = safe.replace(/<(?=\s*\/?\s*(?:system-reminder|hook_context)\b)/gi, "‹");
  return safe;
}
