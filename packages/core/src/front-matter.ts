export interface FrontMatter {
  /** The top-level keys, in lower case. A list gives an array, anything else a string. */
  fields: Record<string, string | string[]>;
  /** The text after the front matter; all of it where there is none. */
  body: string;
}

const FENCED = /^\s*---[ \t]*\n(|[\s\S]*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const KEY = /^["']?([^\s#:"'[\]{}-][^:"']*)["']?:/;
const ITEM = /^-(\s|$)/;

/**
 * Reads the front matter of a text with LF line ends. It is not a YAML parser, on purpose: real files hold
 * unquoted globs and colons that YAML refuses, and their authors' tools read them all the same.
 */
export function parseFrontMatter(text: string): FrontMatter {
  const fields: FrontMatter["fields"] = Object.create(null);
  const match = FENCED.exec(text);
  if (!match) return { fields, body: text };
  const entries = new Map<string, string[]>();
  let valueLines: string[] = [];
  let keyIndent = Number.POSITIVE_INFINITY;
  for (const indented of (match[1] ?? "").split("\n")) {
    const line = indented.trimStart();
    const indent = indented.length - line.length;
    const key = indent <= keyIndent ? KEY.exec(line) : null;
    if (key) {
      keyIndent = indent;
      valueLines = [];
      entries.set((key[1] ?? "").trimEnd().toLowerCase(), valueLines);
    }
    valueLines.push(line.slice(key?.[0].length).trim());
  }
  for (const [key, lines] of entries) fields[key] = parseValue(lines);
  return { fields, body: text.slice(match[0].length) };
}

function parseValue([first = "", ...later]: string[]): string | string[] {
  const head = withoutComment(first);
  if (/^[|>][+-]?$/.test(head)) return later.join(head.startsWith("|") ? "\n" : " ").trim();
  const rest = later.map(withoutComment).filter(Boolean);
  if (ITEM.test(rest[0] ?? "")) {
    const items = rest.filter((line) => line.startsWith("-")).map((line) => line.slice(1));
    return [head === "[]" ? "" : head, ...items].map(unquote).filter(Boolean);
  }
  const value = [head, ...rest].join(" ").trim();
  if (value === "null" || value === "~") return "";
  return value.startsWith("[") && value.endsWith("]") ? splitList(value.slice(1, -1)) : unquote(value);
}

function withoutComment(line: string): string {
  if (!line.includes("#")) return line;
  // A quote counts only where a value can begin, so that an apostrophe in prose opens none.
  for (const piece of line.matchAll(/(?:^|^- +|[[,] *)(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|((?:^|\s)#)/g)) {
    if (piece[1]) return line.slice(0, piece.index).trimEnd();
  }
  return line;
}

/** Splits at the commas that are outside quotes and braces. */
function splitList(source: string): string[] {
  const items = source.match(/(?:"[^"]*"|'[^']*'|\{[^{}]*\}|[^,])+/g) ?? [];
  return items.map(unquote).filter(Boolean);
}

function unquote(source: string): string {
  const value = source.trim();
  if (!"\"'“‘".includes(value.charAt(0))) return value;
  if (/^"(?:[^"\\]|\\.)*"$/.test(value)) return value.slice(1, -1).replace(/\\(["\\])/g, "$1");
  if (/^'(?:[^']|'')*'$/.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  return /^(“[^”]*”|‘[^’]*’)$/.test(value) ? value.slice(1, -1) : value;
}
