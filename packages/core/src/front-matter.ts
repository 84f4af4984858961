export interface FrontMatter {
  /** The top-level keys, in lower case. A list gives an array, anything else a string. */
  fields: Record<string, string | string[]>;
  /** The text after the front matter; all of it where there is none. */
  body: string;
}

const FENCED = /^\s*---[ \t]*\n(|[\s\S]*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/**
 * Reads the front matter of a text with LF line ends. It is not a YAML parser, on purpose: real files hold
 * unquoted globs and colons that YAML refuses, and their authors' tools read them all the same.
 */
export function parseFrontMatter(text: string): FrontMatter {
  const fields: FrontMatter["fields"] = Object.create(null);
  const match = FENCED.exec(text);
  if (!match) return { fields, body: text };
  for (const entry of (match[1] ?? "").split(/\n(?=["']?[A-Za-z_][\w-]*["']?[ \t]*:)/)) {
    const [, key, rest = ""] = /^\s*["']?([A-Za-z_][\w-]*)["']?[ \t]*:([\s\S]*)$/.exec(entry) ?? [];
    if (key) fields[key.toLowerCase()] = parseValue(rest);
  }
  return { fields, body: text.slice(match[0].length) };
}

function parseValue(source: string): string | string[] {
  const [first = "", ...later] = source.split("\n").map((line) => line.trim());
  if (/^[|>][+-]?$/.test(first)) return later.join(first.startsWith("|") ? "\n" : " ").trim();
  const lines = [first, ...later].map(withoutComment).filter(Boolean);
  if (withoutComment(first) === "" && /^-(\s|$)/.test(lines[0] ?? "")) {
    return lines.filter((line) => /^-\s/.test(line)).map((line) => unquote(line.slice(1)));
  }
  const value = lines.join(" ");
  return value.startsWith("[") && value.endsWith("]") ? splitList(value.slice(1, -1)) : unquote(value);
}

function withoutComment(line: string): string {
  const quotedEnd = Math.max(line.lastIndexOf('"'), line.lastIndexOf("'"));
  const from = /^(-\s+|\[\s*)?["']/.test(line) ? quotedEnd + 1 : 0;
  const comment = line.slice(from).search(/(^|\s)#/);
  return comment < 0 ? line : line.slice(0, from + comment).trimEnd();
}

/** Splits at the commas that are outside quotes and braces. */
function splitList(source: string): string[] {
  const items = source.match(/(?:"[^"]*"|'[^']*'|\{[^{}]*\}|[^,])+/g) ?? [];
  return items.map(unquote).filter(Boolean);
}

function unquote(source: string): string {
  const value = source.trim();
  if (/^"(?:[^"\\]|\\.)*"$/.test(value)) return value.slice(1, -1).replace(/\\(["\\])/g, "$1");
  if (/^'(?:[^']|'')*'$/.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  return value;
}
