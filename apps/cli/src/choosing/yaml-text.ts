import { isRecord } from "@cuecard/core";
import { withPlainSpaces } from "@cuecard/runtime/config-files";
import { isCollection, isMap, isNode, isPair, isScalar, type Pair, parseDocument, stringify, type YAMLMap } from "yaml";

// The library's own printer lays a whole document out anew, so these splice the text at the places that it parsed.

/** The text with `value` at `path`, making the maps that lead to it. Null is written as no value. */
export function setInYaml(text: string, path: string[], value: unknown): string {
  const { map, pair, rest } = walk(text, path);
  const nested = rest.reduceRight((inner, key) => ({ [key]: inner }), value);
  const eol = lineEndOf(text);
  if (!map) {
    const gap = text === "" || /[\r\n]$/.test(text) ? "" : eol;
    return `${text}${gap}${blockValue(nested, "", eol).slice(eol.length)}${eol}`;
  }
  const last = map.items.at(-1);
  if (map.flow) {
    if (pair) return splice(text, endOf(pair.key, text), endOf(pair, text), `: ${JSON.stringify(nested)}`);
    const entry = JSON.stringify(nested)
      .slice(1, -1)
      .replace(`${JSON.stringify(rest[0])}:`, "$& ");
    if (!last) return splice(text, startOf(map) + 1, startOf(map) + 1, entry);
    const lead = leadOf(last, text);
    return splice(text, endOf(last, text), endOf(last, text), `,${lead.trim() === "" ? eol + lead : " "}${entry}`);
  }
  const indent = " ".repeat(leadOf(pair ?? last, text).length);
  if (!pair) {
    const at = afterDeeperComments(text, lineEnd(text, endOf(last, text)), indent);
    return splice(text, at, at, blockValue(nested, indent, eol));
  }
  const colon = text.indexOf(":", endOf(pair.key, text)) + 1;
  const end = Math.max(colon, endOf(pair, text));
  const written = blockValue(nested, `${indent}  `, eol);
  const comment = text.slice(end, lineEnd(text, end));
  return splice(text, colon, lineEnd(text, end), isRecord(nested) ? comment + written : written + comment);
}

/** The text without the key at `path`, and the comment on its line. Comments on lines of their own around it stay. */
export function deleteInYaml(text: string, path: string[]): string {
  const { map, pair, rest } = walk(text, path);
  if (!map || !pair || rest.length > 0) return text;
  const [start, end] = [startOf(pair.key), endOf(pair, text)];
  if (!map.flow) {
    const before = text.slice(0, start - leadOf(pair, text).length).replace(/(\r\n|\r|\n)$/, "");
    return before + text.slice(lineEnd(text, end));
  }
  const index = map.items.indexOf(pair);
  const [previous, next] = [map.items[index - 1], map.items[index + 1]];
  if (next) return splice(text, start, startOf(next.key), "");
  if (previous && /^[\s,]*$/.test(text.slice(endOf(previous, text), start))) {
    return splice(text, endOf(previous, text), end, "");
  }
  return text.slice(0, start) + text.slice(end).replace(/^\s*,/, "");
}

/** Reads the text as the engine reads a config. No character moves, so its offsets hold for the text as given. */
export function parseYaml(text: string): ReturnType<typeof parseDocument> {
  return parseDocument(withPlainSpaces(text.replace(/\r(?!\n)/g, "\n")), { merge: true });
}

/** The deepest map on the way, its pair for the next key if it has one, and the keys that come after that. */
function walk(text: string, path: string[]): { map?: YAMLMap; pair?: Pair; rest: string[] } {
  const descend = (map: YAMLMap, [key = "", ...rest]: string[]): ReturnType<typeof walk> => {
    const pair = map.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
    if (!pair) return { map, rest: [key, ...rest] };
    return rest.length > 0 && isMap(pair.value) ? descend(pair.value, rest) : { map, pair, rest };
  };
  const { contents } = parseYaml(text);
  return isMap(contents) ? descend(contents, path) : { rest: path };
}

/** What follows a key's colon. */
function blockValue(value: unknown, indent: string, eol: string): string {
  if (value === null) return "";
  if (!isRecord(value) || Object.keys(value).length === 0) return ` ${inline(value)}`;
  const lineOf = ([key, inner]: [string, unknown]): string =>
    `${eol}${indent}${inline(key)}:${blockValue(inner, `${indent}  `, eol)}`;
  return Object.entries(value).map(lineOf).join("");
}

function inline(value: unknown): string {
  const plain = stringify(value, { lineWidth: 0 }).trimEnd();
  return typeof value === "object" || plain.includes("\n") ? JSON.stringify(value) : plain;
}

const splice = (text: string, from: number, to: number, insert: string): string =>
  text.slice(0, from) + insert + text.slice(to);

const lineEndOf = (text: string): string => /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";

const lineEnd = (text: string, from: number): number => from + text.slice(from).search(/[\r\n]|$/);

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

/** What stands before a key on its line. */
function leadOf(pair: Pair | undefined, text: string): string {
  const before = text.slice(0, startOf(pair?.key));
  return before.slice(Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) + 1);
}

/** Where a node's own text ends, before any comment or blank line. */
function endOf(node: unknown, text: string): number {
  if (isPair(node)) {
    const keyEnd = endOf(node.key, text);
    if (isNode(node.value) && node.value.range?.[0] !== node.value.range?.[1]) return endOf(node.value, text);
    return keyEnd + (/^ *:/.exec(text.slice(keyEnd))?.[0].length ?? 0);
  }
  if (isCollection(node) && !node.flow) return endOf(node.items.at(-1), text);
  return text.slice(0, isNode(node) ? node.range?.[1] : 0).trimEnd().length;
}

/** Options that are commented out stay with the entry above them. */
function afterDeeperComments(text: string, at: number, indent: string): number {
  const comments = new RegExp(`^(?:[\\r\\n]+${indent} +#.*)*`);
  return at + (comments.exec(text.slice(at))?.[0].length ?? 0);
}
