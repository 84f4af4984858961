import type { Marker } from "../contracts/conversation.ts";

export const GONE = "gone";

export const MARKER_LINE: RegExp = /^\[cuecard:([^\s@\]]+)@([0-9a-f]{8}|gone)\]$/gm;

/** `<source>/<id>`, with whatever could end a marker, or be changed by a host, percent-encoded. */
export function blockKey(source: string, id: string): string {
  const encode = (char: string): string => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `${source}/${id.replace(/[^!-~\u00a1-\uffff]|[\s[\]<>@%&"\\]/g, encode)}`;
}

export function renderMarker(key: string, hash: string): string {
  return `[cuecard:${key}@${hash}]`;
}

/** The markers in a text that is known to be cuecard's, in order. */
export function findMarkers(text: string): Marker[] {
  if (text === "") return [];
  const markers: Marker[] = [];
  let start = 0;
  for (const { 0: line, 1: key = "", 2: hash = "", index } of text.matchAll(MARKER_LINE)) {
    markers.push({ key, hash, length: index + line.length - start });
    start = index + line.length;
  }
  return markers;
}

/** Text that can neither forge a marker, nor open or close one of the `wrapperTags` that hosts put context in. */
export function defuse(text: string, wrapperTags: readonly string[]): string {
  const clean = text.toWellFormed().replaceAll("\0", "\ufffd").replace(/\r\n?/g, "\n");
  const unmarked = clean.replace(/\[(?=cuecard:)/gi, "[ ");
  const isWrapper = (name: string): boolean =>
    wrapperTags.some(
      (tag) => name.toLowerCase() === tag.toLowerCase() || name.toLowerCase().startsWith(`${tag.toLowerCase()}-`),
    );
  return unmarked.replace(/<(?=\s*(?:\/\s*)?([\w-]+))/g, (bracket, name: string) => (isWrapper(name) ? "‹" : bracket));
}
