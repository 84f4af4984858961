import { type Diagnostic, diagnosticOf, messageOf } from "@cuecard/core";
import { readTextFile } from "@cuecard/files";
import { type Document, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, parseDocument, visit } from "yaml";
import type { Path } from "./issues.ts";

export interface ParsedFile {
  value: unknown;
  /** Why it could not be read. Its value is then empty. */
  problems: Diagnostic[];
  /** The place of the longest start of `keys` that the file has, and that start's length. */
  find(keys: Path): { place: string; depth: number } | undefined;
}

/** Text pasted from a web page is often laid out with no-break spaces, which YAML takes for part of a key. */
export function withPlainSpaces(text: string): string {
  return text.replace(/^[ \u00a0-]*([\w./@-]+:\u00a0)?/gm, (start) => start.replaceAll("\u00a0", " "));
}

const DEPTH_LIMIT = 100;

/** The parser recurses, and a deep enough text ends the whole process. The lexer does not, so it looks first. */
function isNestedTooDeeply(source: string): boolean {
  let brackets = 0;
  let indicatorsOnLine = 0;
  for (const token of new Lexer().lex(source)) {
    if (token === "[" || token === "{") brackets++;
    else if (token === "]" || token === "}") brackets = Math.max(0, brackets - 1);
    else if (token === "\n") indicatorsOnLine = 0;
    else if (brackets === 0 && (token === "-" || token === "?" || token === ":")) indicatorsOnLine++;
    if (brackets + indicatorsOnLine > DEPTH_LIMIT) return true;
  }
  return false;
}

/** `file` is what messages call it. */
export function parseConfigFile(path: string, file: string): ParsedFile {
  const nothing = (...problems: Diagnostic[]): ParsedFile => ({ value: {}, problems, find: () => undefined });
  const syntaxError = (message: string, fix: string): Diagnostic => ({
    severity: "error",
    code: "config_syntax",
    message,
    target: file,
    fix,
  });
  let text: string | undefined;
  try {
    text = readTextFile(path);
  } catch (error) {
    return nothing(diagnosticOf(error, "file_unreadable"));
  }
  if (text === undefined) return nothing();

  const lineCounter = new LineCounter();
  const placeOf = (offset: number): string => {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}`;
  };
  const source = withPlainSpaces(text);
  if (isNestedTooDeeply(source)) {
    return nothing(
      syntaxError(`${file} is nested more than ${DEPTH_LIMIT} levels deep.`, "Flatten or remove that value."),
    );
  }
  const document = parseDocument(source, { lineCounter, prettyErrors: false, merge: true });
  const [mistake] = [...document.errors, ...document.warnings];
  const quoteFix = "Correct the YAML. Indent with spaces, and quote a value that starts with * or ! or holds a colon.";
  if (mistake) {
    const fix = /^```/m.test(source) ? "Remove the lines that begin with ```, which came with a paste." : quoteFix;
    return nothing(syntaxError(`${placeOf(mistake.pos[0])}: ${mistake.message}.`, fix));
  }

  const find: ParsedFile["find"] = (keys) => {
    let found = { place: placeOf(0), depth: 0 };
    let node: unknown = document.contents;
    for (const key of keys) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && `${item.key}` === key) : undefined;
      node = pair ? pair.value : isSeq(node) ? node.items[Number(key)] : undefined;
      const start = pair?.key ?? node;
      if (!isNode(start)) break;
      found = { place: placeOf(start.range?.[0] ?? 0), depth: found.depth + 1 };
    }
    return found;
  };
  try {
    return { value: document.toJS() ?? {}, problems: [], find };
  } catch (error) {
    const place = placeOf(findUnresolvedAlias(document) ?? 0);
    return nothing(syntaxError(`${place}: ${messageOf(error)}.`, quoteFix));
  }
}

/** The offset of the first alias that has no anchor, such as an unquoted `*.pem`. */
function findUnresolvedAlias(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Alias(_key, alias) {
      if (alias.resolve(document)) return undefined;
      offset = alias.range?.[0];
      return visit.BREAK;
    },
  });
  return offset;
}
