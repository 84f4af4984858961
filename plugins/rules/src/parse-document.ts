import { type FrontMatter, hashText, parseFrontMatter } from "@cuecard/core";

/** The parsed text of an instruction file. */
export interface Document {
  fields: FrontMatter["fields"];
  /** The text without its front matter. */
  body: string;
  hash: string;
  /** Hosts see only front matter that is `first`. `indented` follows blank lines, and `late` follows other text. */
  frontMatter: "none" | "first" | "indented" | "late" | "unclosed";
  /** The text files that it names as `@path`. */
  imports: string[];
  /** Whether it only names other files, with at most a title and comments beside them. */
  isPointer: boolean;
}

/** How the names of the files that may be sent end. */
export const TEXT_FILE: RegExp = /(\.(mdc?|markdown|txt)|rules)$/i;

const MAX_IMPORTS = 50;
/** Front matter is looked for this far into a file, and after at most this many lines that are not comments. */
const MAX_PREAMBLE_CHARACTERS = 2000;
const MAX_PREAMBLE_LINES = 3;
const SCOPE_KEYS = ["paths", "globs", "alwaysapply", "applyto", "inclusion", "filematchpattern", "trigger"];

export function parseDocument(text: string): Document {
  const { fields, body: untrimmed, frontMatter } = splitFrontMatter(text);
  const body = untrimmed.trim();
  const lines = listContentLines(body);
  const imports = findImports(body);
  const isPointer = imports.length > 0 && lines.every((line) => imports.includes(parseLoneImport(line) ?? ""));
  return { fields, body, hash: hashText(body), frontMatter, imports, isPointer };
}

/** The lines that say something: not blank, not a comment, and not the title. */
export function listContentLines(text: string): string[] {
  const lines = removeComments(text)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  return lines.length > 1 && lines[0]?.startsWith("# ") ? lines.slice(1) : lines;
}

/** The path of a line that holds an import and nothing else. */
function parseLoneImport(line: string): string | undefined {
  return /^\s*@((?:\\ |\S)+)\s*$/.exec(line)?.[1]?.replaceAll("\\ ", " ");
}

function splitFrontMatter(text: string): FrontMatter & Pick<Document, "frontMatter"> {
  const parsed = parseFrontMatter(text);
  const hasKeys = Object.keys(parsed.fields).length > 0;
  // Prose between two horizontal rules is not front matter.
  if (hasKeys || /^\s*---\s*\n---\s/.test(text)) {
    return { ...parsed, frontMatter: text.startsWith("---") ? "first" : "indented" };
  }
  if (/^---[ \t]*\n\s*[\w-]+:/.test(text.trimStart())) return { ...parsed, frontMatter: "unclosed" };
  const late = findLateFrontMatter(text);
  return late ? { ...late, frontMatter: "late" } : { fields: parsed.fields, body: text, frontMatter: "none" };
}

/** Generators put a comment or a title before the front matter. */
function findLateFrontMatter(text: string): FrontMatter | undefined {
  const start = text.slice(0, MAX_PREAMBLE_CHARACTERS).search(/(?<=\n|-->)---[ \t]*\n/);
  if (start < 0) return undefined;
  const preamble = removeComments(text.slice(0, start)).trim();
  const isExample = /```|~~~|<!--/.test(preamble);
  if (isExample || preamble.split(/\n+/).length > MAX_PREAMBLE_LINES) return undefined;
  const { fields, body } = parseFrontMatter(text.slice(start));
  return SCOPE_KEYS.some((key) => key in fields) ? { fields, body: `${preamble}\n${body}` } : undefined;
}

function removeComments(text: string): string {
  // What follows the last end of a comment is not searched, since every unclosed comment would scan all of it.
  const end = text.lastIndexOf("-->") + "-->".length;
  return text.slice(0, end).replace(/<!--[\s\S]*?-->/g, "") + text.slice(end);
}

function findImports(body: string): string[] {
  if (!body.includes("@")) return [];
  const prose = removeComments(body)
    .replace(/^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))/gm, "")
    .replace(/`[^`\n]*`/g, "");
  const paths = [...prose.matchAll(/(?<=^|\s)@((?:\\ |[^\s#])+)/g)].map(([, path = ""]) => path.replaceAll("\\ ", " "));
  return [...new Set(paths.filter((path) => TEXT_FILE.test(path)))].slice(0, MAX_IMPORTS);
}
