import { join } from "node:path";
import { type Diagnostic, diagnosticOf, isRecord, messageOf } from "@cuecard/core";
import { readTextFile } from "@cuecard/files";
import { isMap, isNode, isScalar, isSeq, Lexer, LineCounter, parseDocument } from "yaml";
import { idOfName } from "./compiled-config.ts";
import { CONFIG_FILE, LOCAL_CONFIG_FILE } from "./find-config.ts";
import type { Locate, Path } from "./issues.ts";

/** A config before validation. */
export interface RawConfig {
  value: unknown;
  locate: Locate;
  problems: Diagnostic[];
}

interface Layer {
  value: unknown;
  problems: Diagnostic[];
  /** The place of the longest start of `path` that the file has, and that start's length. */
  find(path: Path): { place: string; depth: number } | undefined;
}

/** cuecard.yaml with cuecard.local.yaml merged over it. */
export function readConfig(root: string): RawConfig {
  const shared = readLayer(root, CONFIG_FILE);
  const local = readLayer(root, LOCAL_CONFIG_FILE);
  const value = overlay(shared.value, local.value);
  const locate: Locate = (path) => {
    const [section, index, ...rest] = path;
    if (section === "blocks" && typeof index === "number") {
      const block = blocksOf(value)[index];
      const layer = blocksOf(local.value).includes(block) ? local : shared;
      return layer.find([section, blocksOf(layer.value).indexOf(block), ...rest])?.place;
    }
    const [inShared, inLocal] = [shared.find(path), local.find(path)];
    return (inLocal && inLocal.depth >= (inShared?.depth ?? 0) ? inLocal : inShared)?.place;
  };
  return { value, locate, problems: [...shared.problems, ...local.problems] };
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

function readLayer(root: string, file: string): Layer {
  const nothing = (...problems: Diagnostic[]): Layer => ({ value: {}, problems, find: () => undefined });
  const syntaxError = (message: string, fix: string): Diagnostic => ({
    severity: "error",
    code: "config_syntax",
    message,
    target: file,
    fix,
  });
  let text: string | undefined;
  try {
    text = readTextFile(join(root, file));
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
  if (mistake) return nothing(syntaxError(`${placeOf(mistake.pos[0])}: ${mistake.message}.`, quoteFix));

  const find: Layer["find"] = (path) => {
    let found = { place: placeOf(0), depth: 0 };
    let node: unknown = document.contents;
    for (const key of path) {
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
    const alias = /: (\S+)$/.exec(messageOf(error))?.[1];
    const place = placeOf(Math.max(0, source.indexOf(`*${alias}`)));
    return nothing(syntaxError(`${place}: ${messageOf(error)}.`, quoteFix));
  }
}

const blocksOf = (config: unknown): unknown[] =>
  isRecord(config) && Array.isArray(config.blocks) ? config.blocks : [];

/** Maps merge key by key and other values are replaced, except that `blocks` are added, or replaced by name. */
function overlay(shared: unknown, local: unknown): unknown {
  const merged = merge(shared, local);
  if (!isRecord(merged) || blocksOf(local).length === 0) return merged;
  const idOf = (block: unknown): unknown => (isRecord(block) ? idOfName(String(block.name)) : block);
  const replaced = new Set(blocksOf(local).map(idOf));
  return { ...merged, blocks: [...blocksOf(shared).filter((block) => !replaced.has(idOf(block))), ...blocksOf(local)] };
}

function merge(base: unknown, over: unknown): unknown {
  // `name:` with no value turns a plugin on, and must not wipe the options that the team gave it.
  if (over === null || over === true) return isRecord(base) || Array.isArray(base) ? base : over;
  if (!isRecord(base)) return isRecord(over) && Object.keys(over).length === 0 && base ? base : over;
  if (!isRecord(over)) return over;
  const keys = [...new Set([...Object.keys(base), ...Object.keys(over)])];
  return Object.fromEntries(keys.map((key) => [key, key in over ? merge(base[key], over[key]) : base[key]]));
}
