import type { Node, Parser, Tree } from "@vscode/tree-sitter-wasm";
import type { Definition } from "./facts.ts";
import { GRAMMARS, type Grammar, type Role } from "./grammars.ts";
import type { Language } from "./languages.ts";
import { withoutMacros } from "./macros.ts";
import { findValue, isFunction, type Source, signatureOf } from "./signature.ts";
import { mayCutWrongly, skeletonOf } from "./skeleton.ts";
import { parserFor } from "./tree-sitter.ts";
import { MAY_HOLD_FUNCTION, TEST_CALL } from "./wrapping-calls.ts";

const MAX_DEFINITIONS = 600;
const CHUNK_LENGTH = 4096;
const MAX_DEPTH = 32;
const MAX_NAME_LENGTH = 80;
/** Sound code of the largest size allowed takes a fraction of this; text that is not code can take minutes. */
const MAX_PARSE_MS = 5000;

export interface Outline {
  definitions: Definition[];
  imports: string[];
  hasSyntaxErrors: boolean;
}

interface Walk extends Outline, Source {
  grammar: Grammar;
  parser: Parser;
  /** A script with no exports of its own, as in CommonJS, hides nothing. */
  hidesNothing: boolean;
}

interface Place {
  depth: number;
  owner?: string;
  isExported?: boolean;
  /** After `private:` in C++. */
  isPrivate?: boolean;
  /** Inside a function that wraps definitions, where a plain variable is not one. */
  isLocal?: boolean;
}

/** What a source file defines and imports. A file with syntax errors gives what could be made out. */
export async function outlineOf(source: string, language: Language): Promise<Outline> {
  const parser = await parserFor(language);
  let text = skeletonOf(language === "cpp" ? withoutMacros(source) : source, language);
  let tree = parse(parser, text);
  if (text !== source && mayCutWrongly(language) && tree?.rootNode.hasError) {
    tree.delete();
    text = source;
    tree = parse(parser, text);
  }
  if (!tree) return { definitions: [], imports: [], hasSyntaxErrors: true };
  const walk: Walk = {
    text,
    language,
    grammar: GRAMMARS[language],
    parser,
    hidesNothing: !/^export\b/m.test(text),
    definitions: [],
    imports: [],
    hasSyntaxErrors: false,
  };
  visitChildren(tree.rootNode, { depth: 0, isExported: walk.hidesNothing }, walk);
  const hasSyntaxErrors = tree.rootNode.hasError;
  tree.delete();
  return { definitions: walk.definitions, imports: [...new Set(walk.imports)], hasSyntaxErrors };
}

function parse(parser: Parser, text: string): Tree | null {
  const deadline = performance.now() + MAX_PARSE_MS;
  const isOverdue = (): boolean => performance.now() > deadline;
  // The lexer reports no progress while it looks for the end of a comment, so its input is cut off as well.
  const read = (index: number): string => (isOverdue() ? "" : text.slice(index, index + CHUNK_LENGTH));
  const tree = parser.parse(read, null, { progressCallback: isOverdue });
  if (tree && !isOverdue()) return tree;
  tree?.delete();
  parser.reset();
  return null;
}

function visitChildren(node: Node, place: Place, walk: Walk): void {
  if (place.depth > MAX_DEPTH) return;
  const inner = { ...place, depth: place.depth + 1 };
  for (const child of node.namedChildren) {
    const type = child?.type ?? "";
    if (type === "access_specifier") inner.isPrivate = textOf(child, walk) === "private";
    const role = child && walk.grammar.roles.get(type);
    if (role && walk.definitions.length < MAX_DEFINITIONS) visit(child, role, inner, walk);
  }
}

function visit(node: Node, role: Role, place: Place, walk: Walk): void {
  if (isScriptImport(node, walk)) {
    walk.imports.push(...walk.grammar.importsIn(textOf(node, walk)));
  } else if (role === "import") {
    walk.imports.push(...walk.grammar.importsIn(textOf(node, walk)));
    // In Ruby and PHP an import is a call like any other.
    visitCall(node, place, walk);
  } else if (role === "wrapper") {
    if (node.type === "mod_item" && textOf(node.childForFieldName("name"), walk) === "tests") return;
    visitChildren(node, node.type === "export_statement" ? { ...place, isExported: true } : place, walk);
  } else if (role === "call") {
    visitCall(node, place, walk);
  } else if (role === "scope") {
    visitChildren(node, { depth: place.depth, isExported: walk.hidesNothing, isLocal: true }, walk);
  } else if (role === "macro") {
    visitMacro(node, place, walk);
  } else if (role === "value") {
    visitValue(node, define(node, role, place, walk), place, walk);
  } else {
    const owner =
      role === "extension" ? typeName(node.childForFieldName("type"), walk) : define(node, role, place, walk);
    const body = role === "function" ? null : node.childForFieldName("body");
    if (body && owner) visitChildren(body, { ...place, owner }, walk);
  }
}

function visitCall(node: Node, place: Place, walk: Walk): void {
  const text = textOf(node, walk);
  if (!TEST_CALL.test(text) && MAY_HOLD_FUNCTION.test(text)) visitChildren(node, place, walk);
}

/** Lists the functions inside what a name is set to, such as an object's, as that name's members. */
function visitValue(node: Node, name: string | undefined, place: Place, walk: Walk): void {
  const value = findValue(node);
  const role = value && walk.grammar.roles.get(value.type);
  if (!role || isFunction(value) || place.depth > MAX_DEPTH || !MAY_HOLD_FUNCTION.test(textOf(value, walk))) return;
  const target = textOf(node.childForFieldName("name") ?? node.childForFieldName("left"), walk);
  const owner = name ?? /^(?!module\.exports)(?:[\w$]+\.)*?([\w$]+)(?:\.prototype)?$/.exec(target)?.[1];
  const isPrivate = place.isPrivate || place.isExported === false;
  visit(value, role, { ...place, depth: place.depth + 1, isPrivate, ...(owner && { owner }) }, walk);
}

/** Rust's grammar leaves what a macro is given as bare tokens, so items among them are parsed again. */
function visitMacro(node: Node, place: Place, walk: Walk): void {
  const tokens = node.lastNamedChild;
  const inner = textOf(tokens, walk).slice(1, -1);
  if (!tokens || !/\b(?:fn|struct|enum|trait) \w/.test(inner)) return;
  // `cfg_if!` puts items in branches, which are plain blocks once their conditions are gone.
  const items = inner.replace(/\bif #\[cfg.*\](?= ?\{)|(?<=\} ?)else\b/g, "");
  const text = "\n".repeat(tokens.startPosition.row) + items;
  const tree = parse(walk.parser, text);
  // Each parse takes time, so macros nest less deeply than other wrappers may.
  if (tree) visitChildren(tree.rootNode, { ...place, depth: place.depth + MAX_DEPTH / 4 }, { ...walk, text });
  tree?.delete();
}

function isScriptImport(node: Node, walk: Walk): boolean {
  if (node.type === "export_statement") return node.childForFieldName("source") !== null;
  return node.type === "variable_declarator" && textOf(node.childForFieldName("value"), walk).startsWith("require(");
}

/** Adds the node's definition, if it makes one, and gives its name. */
function define(node: Node, role: Role, place: Place, walk: Walk): string | undefined {
  const nameNode = nameNodeOf(node, role, walk);
  const spelled = textOf(nameNode, walk);
  const name = /[^\s.:]*$/.exec(spelled.slice(-MAX_NAME_LENGTH))?.[0];
  if (!nameNode || !name || /[[\]{}(),"']/.test(name)) return undefined;
  const isVariable = role === "value" && !isFunction(findValue(node));
  if (isVariable && (place.owner || place.isLocal || node.type === "pair")) return undefined;
  const signature = signatureOf(node, nameNode, role, walk);
  if (walk.language === "cpp" && /= ?(?:delete|default)$/.test(signature)) return undefined;
  const receiver = node.type === "method_declaration" && walk.language === "go" && node.childForFieldName("receiver");
  // Ruby's modules serve as namespaces, so a class in one is not a member.
  const outer = role === "type" && walk.language === "ruby" ? undefined : place.owner;
  const owner = receiver ? typeName(receiver.firstNamedChild?.childForFieldName("type"), walk) : outer;
  const isMember = owner !== undefined;
  const hidden =
    place.isPrivate || walk.grammar.isHidden({ name, signature, isMember, isExported: place.isExported === true });
  walk.definitions.push({
    name,
    signature,
    line: nameNode.startPosition.row + 1,
    endLine: node.endPosition.row + 1,
    ...(owner && { owner }),
    ...(hidden && { hidden }),
  });
  return name;
}

function nameNodeOf(node: Node, role: Role, walk: Walk): Node | null {
  const { type } = node;
  if (type.startsWith("assignment")) {
    const left = node.childForFieldName("left");
    const spelled = textOf(left, walk);
    if (type === "assignment") return /^[A-Z]\w*$/.test(spelled) ? left : null;
    const value = findValue(node);
    if (spelled === "module.exports") return isFunction(value) ? (value?.childForFieldName("name") ?? null) : null;
    return isFunction(value) || /^(?:(?:module\.)?exports|\w+\.prototype)\.\w+$/.test(spelled) ? left : null;
  }
  if (type === "pair") return node.childForFieldName("key");
  if (walk.language !== "cpp") return node.childForFieldName("name");
  // `struct point;` only promises a definition.
  if (type.endsWith("_specifier")) return node.childForFieldName("body") && node.childForFieldName("name");
  let declarator = node.childForFieldName("declarator") ?? node.childForFieldName("name");
  let declaresFunction = false;
  while (declarator?.type.endsWith("_declarator")) {
    declaresFunction ||= declarator.type === "function_declarator";
    declarator = declarator.childForFieldName("declarator") ?? declarator.lastNamedChild;
  }
  return declaresFunction || role === "value" ? declarator : null;
}

function typeName(node: Node | null | undefined, walk: Walk): string | undefined {
  return /(\w+)\s*(?:[<[]|$)/.exec(textOf(node, walk).slice(0, 200))?.[1];
}

function textOf(node: Node | null | undefined, walk: Walk): string {
  return node ? walk.text.slice(node.startIndex, node.endIndex) : "";
}
