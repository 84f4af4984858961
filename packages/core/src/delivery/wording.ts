import { render } from "../assemble.ts";
import type { Marker } from "../contracts/conversation.ts";
import { hashText } from "../hash.ts";
import { GONE, MARKER_LINE, renderMarker } from "./marker.ts";

const REPLACES = "(Replaces the earlier version.)\n";

export const LEFT_OUT_HEADING = "\n\nNo room here for these; they follow shortly, or read them now:";

export function blockText(key: string, name: string, content: string, replaces: boolean): string {
  const text = render([{ name, content: (replaces ? REPLACES : "") + content }]);
  return `${text}\n${renderMarker(key, hashText(content))}`;
}

export function withdrawalText(key: string, name: string): string {
  return `\n\n"${name}" no longer applies.\n${renderMarker(key, GONE)}`;
}

export function pointerText(file: string | undefined): string {
  return file ? `Too long to include. Read ${file}` : "Too long to include.";
}

export function leftOutLine(name: string, file: string | undefined): string {
  return `\n- ${name}${file ? `: ${file}` : ""}`;
}

/**
 * The markers of a text of unknown origin, if it is a delivery from its first word on and each block is whole.
 * A summary, a prompt or a file that only quotes a block gives none.
 */
export function readDelivery(text: string): Marker[] {
  const markers: Marker[] = [];
  let start = 0;
  for (const { 0: line, 1: key = "", 2: hash = "", index } of text.matchAll(MARKER_LINE)) {
    const piece = text.slice(start, index - 1).trimStart();
    if (!isWhole(piece, hash)) return [];
    markers.push({ key, hash, length: piece.length + line.length });
    start = index + line.length;
  }
  const rest = text.slice(start).trim();
  return rest === "" || rest.startsWith(LEFT_OUT_HEADING.trim()) ? markers : [];
}

function isWhole(piece: string, hash: string): boolean {
  if (hash === GONE) return /^".*" no longer applies\.$/.test(piece);
  const body = piece.slice(piece.indexOf("\n") + 1);
  const contents = body.startsWith(REPLACES) ? [body.slice(REPLACES.length), body] : [body];
  return piece.startsWith("# ") && contents.some((content) => hashText(content) === hash);
}
