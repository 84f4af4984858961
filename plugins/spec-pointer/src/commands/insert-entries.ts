import { isMap, isNode, isScalar, type Pair, parseDocument, type YAMLMap } from "yaml";

type Entries = { [key: string]: string | Entries };

/**
 * A YAML text with entries added to the map at `keys`, which is made if it is missing. The library's own printer would
 * lay out the whole document anew, so this inserts text at the places that it parsed.
 */
export function insertEntries(text: string, keys: string[], entries: Entries): string {
  // These replacements move no character, so the offsets hold for `text`.
  const { contents } = parseDocument(text.replace(/\r(?!\n)/g, "\n").replaceAll("\u00a0", " "));
  if (!isMap(contents)) throw new Error("it is not a map");
  return insertIntoMap(text, contents, keys, entries);
}

function insertIntoMap(text: string, map: YAMLMap, keys: string[], entries: Entries): string {
  const [key, ...rest] = keys;
  const pair = map.items.find((item) => isScalar(item.key) && item.key.value === key);
  if (!pair) return appendToMap(text, map, nest(keys, entries));
  if (isMap(pair.value)) return insertIntoMap(text, pair.value, rest, entries);
  return fillValue(text, map, pair, nest(rest, entries));
}

function nest(keys: string[], entries: Entries): Entries {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), entries);
}

function appendToMap(text: string, map: YAMLMap, entries: Entries): string {
  const [start, end] = findRange(map);
  if (map.flow) {
    const separator = map.items.length > 0 ? "," : "";
    return splice(text, start + 1, start + 1, JSON.stringify(entries).slice(1, -1) + separator);
  }
  const at = findLineEnd(text, text.slice(0, end).trimEnd().length);
  return splice(text, at, at, renderBlock(entries, findColumn(text, map.items[0]?.key), text));
}

/** Gives options to a key that has none: one with no value, or with `true`, `null` or `~`. */
function fillValue(text: string, map: YAMLMap, pair: Pair, entries: Entries): string {
  if (pair.value !== null && !isScalar(pair.value)) throw new Error("its options are a YAML alias");
  const keyEnd = findRange(pair.key)[1];
  const [start, end] = pair.value === null ? [keyEnd, keyEnd] : findRange(pair.value);
  if (map.flow) return splice(text, keyEnd, end, `: ${JSON.stringify(entries)}`);
  const afterColon = text.indexOf(":", keyEnd) + 1;
  const emptied = start === end ? text : splice(text, afterColon, end, "");
  const at = findLineEnd(emptied, afterColon);
  return splice(emptied, at, at, renderBlock(entries, findColumn(text, pair.key) + 2, text));
}

/** Each line starts with its line end, which is the one that `text` uses. */
function renderBlock(entries: Entries, column: number, text: string): string {
  const lineStart = (/\r\n|\r|\n/.exec(text)?.[0] ?? "\n") + " ".repeat(column);
  const lines = Object.entries(entries).map(([key, value]) =>
    typeof value === "string"
      ? `${lineStart}${JSON.stringify(key)}: ${JSON.stringify(value)}`
      : `${lineStart}${key}:${renderBlock(value, column + 2, text)}`,
  );
  return lines.join("");
}

function findRange(node: unknown): [start: number, end: number] {
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  return [start, end];
}

function findColumn(text: string, node: unknown): number {
  const before = text.slice(0, findRange(node)[0]);
  return before.length - Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) - 1;
}

function findLineEnd(text: string, from: number): number {
  return from + text.slice(from).search(/[\r\n]|$/);
}

function splice(text: string, from: number, to: number, inserted: string): string {
  return text.slice(0, from) + inserted + text.slice(to);
}
