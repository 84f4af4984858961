import { CLOSERS, type Language, type Token } from "./tokens.ts";

const MAX_HEADER_TOKENS = 200;
const MAX_BINDING_TOKENS = 20;
const KEYWORDS: Partial<Record<Language, string>> = { python: "def", ruby: "def", perl: "sub" };

/** A function that a one-liner defines. */
export interface Definition {
  name: string | undefined;
  /** The tokens between its parentheses. */
  header: Token[];
  /** Undefined where a call cannot be matched to it, as with `*args` or a language whose blocks end in a word. */
  callable?: { parameters: string[]; body: Token[]; end: number };
}

/** The definition that begins at `at`: with `def`, `function` or `sub`, or with the parameters of an arrow. */
export function definitionAt(tokens: Token[], at: number, language: Language): Definition | undefined {
  const isKeyword = tokens[at]?.kind === "name" && tokens[at].text === (KEYWORDS[language] ?? "function");
  if (!isKeyword) return language === "javascript" ? arrowAt(tokens, at) : undefined;
  const name = tokens[at + 1]?.kind === "name" ? tokens[at + 1]?.text : undefined;
  const open = at + (name ? 2 : 1);
  const close = headerEnd(tokens, open);
  if (close === undefined) return { name, header: [] };
  const header = tokens.slice(open + 1, close);
  if (!name || (language !== "python" && language !== "javascript")) return { name, header };
  const end = language === "python" ? indentedEnd(tokens, at, close + 1) : expressionEnd(tokens, close + 1, true);
  return withBody({ name, header }, tokens.slice(close + 1, end), end);
}

/** The names that a loop or a lambda binds, whose keyword is just before `at`. */
export function boundNames(tokens: Token[], at: number): string[] {
  const rest = tokens.slice(at, at + MAX_BINDING_TOKENS);
  const end = rest.findIndex(({ text }) => /^(in|of|[:;=\n])$/.test(text));
  return rest.slice(0, end < 0 ? 1 : end).map(({ text }) => text);
}

function arrowAt(tokens: Token[], at: number): Definition | undefined {
  const close = tokens[at]?.kind === "name" ? at : headerEnd(tokens, at);
  if (close === undefined || symbolAt(tokens, close + 1) !== "=>") return undefined;
  const header = close === at ? tokens.slice(at, at + 1) : tokens.slice(at + 1, close);
  const isDeclared = symbolAt(tokens, at - 1) === "=" && /^(const|let|var)$/.test(tokens[at - 3]?.text ?? "");
  if (!isDeclared) return { name: undefined, header };
  const end = expressionEnd(tokens, close + 2, symbolAt(tokens, close + 2) === "{");
  return withBody({ name: tokens[at - 2]?.text, header }, tokens.slice(close + 2, end), end);
}

function withBody(definition: Definition, body: Token[], end: number): Definition {
  const header = definition.header.filter(({ text, kind }) => kind !== "symbol" || text !== "\n");
  const starts = header.slice(0, 1);
  for (const [at, depth] of depths(header, 0)) {
    if (depth === 0 && symbolAt(header, at) === ",") starts.push(...header.slice(at + 1, at + 2));
  }
  if (starts.some(({ kind }) => kind !== "name")) return definition;
  return { ...definition, callable: { parameters: starts.map(({ text }) => text), body, end } };
}

function headerEnd(tokens: Token[], open: number): number | undefined {
  if (symbolAt(tokens, open) !== "(") return undefined;
  for (const [at, depth] of depths(tokens, open)) {
    if (depth === 0) return at;
    if (at > open + MAX_HEADER_TOKENS) break;
  }
  return undefined;
}

/** Where the first line begins that is indented no deeper than the one with the keyword. */
function indentedEnd(tokens: Token[], keyword: number, start: number): number {
  const indent = tokens[keyword - 1]?.indent ?? tokens[keyword - 2]?.indent ?? 0;
  for (const [at, depth] of depths(tokens, start)) {
    const isBlank = symbolAt(tokens, at + 1) === "\n";
    if (depth <= 0 && !isBlank && (tokens[at]?.indent ?? Number.POSITIVE_INFINITY) <= indent) return at;
  }
  return tokens.length;
}

/** Just after the first block in braces, or else at the end of the first expression. */
function expressionEnd(tokens: Token[], start: number, isBlock: boolean): number {
  for (const [at, depth] of depths(tokens, start)) {
    const symbol = symbolAt(tokens, at);
    if (isBlock && depth <= 0 && symbol === "}") return at + 1;
    if (!isBlock && (depth < 0 || (depth === 0 && at > start && /^[;,\n]$/.test(symbol)))) return at;
  }
  return tokens.length;
}

/** Each position from `start` on, with how many brackets are open after its token. */
function* depths(tokens: Token[], start: number): Generator<[at: number, depth: number]> {
  for (let at = start, depth = 0; at < tokens.length; at++) {
    const symbol = symbolAt(tokens, at);
    if (CLOSERS[symbol]) depth++;
    else if (/^[)\]}]$/.test(symbol)) depth--;
    yield [at, depth];
  }
}

function symbolAt(tokens: Token[], at: number): string {
  return tokens[at]?.kind === "symbol" ? tokens[at].text : "";
}
