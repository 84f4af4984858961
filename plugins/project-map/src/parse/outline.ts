import type { Node, Parser, Tree } from "@vscode/tree-sitter-wasm";
import type { Definition } from "./facts.ts";
import { GRAMMARS, type Grammar, type Role } from "./grammars.ts";
import type { Language } from "./languages.ts";
import { withoutMacros } from "./macros.ts";
import { type Source, signatureOf } from "./signature.ts";
import { mayCutWrongly, skeletonOf } from "./skeleton.ts";
import { parserFor } from "./tree-sitter.ts";

const MAX_DEFINITIONS = 600;
const CHUNK_LENGTH = 4096;
const MAX_DEPTH = 24;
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
}

interface Place {
  depth: number;
  owner?: string;
  isExported?: boolean;
  /** After `private:` in C++. */
  isPrivate?: boolean;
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
    definitions: [],
    imports: [],
    hasSyntaxErrors: false,
  };
  // A script with no exports of its own, as in CommonJS, hides nothing.
  visitChildren(tree.rootNode, { depth: 0, isExported: !/^export\b/m.test(text) }, walk);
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
  if (role === "import" || isScriptImport(node, walk)) {
    walk.imports.push(...walk.grammar.importsIn(textOf(node, walk)));
  } else if (role === "wrapper") {
    if (node.type === "mod_item" && textOf(node.childForFieldName("name"), walk) === "tests") return;
    visitChildren(node, node.type === "export_statement" ? { ...place, isExported: true } : place, walk);
  } else {
    const owner =
      role === "extension" ? typeName(node.childForFieldName("type"), walk) : define(node, role, place, walk);
    const body = role === "type" || role === "extension" ? node.childForFieldName("body") : null;
    if (body && owner) visitChildren(body, { ...place, owner }, walk);
  }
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
  if (!nameNode || !name || /[[\]{}(),"']/.test(name) || (role === "value" && place.owner)) return undefined;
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
    const isDefinition = type === "assignment" ? /^[A-Z]\w*$/ : /^(?:(?:module\.)?exports|\w+\.prototype)\.\w+$/;
    return isDefinition.test(textOf(left, walk)) ? left : null;
  }
  if (walk.language !== "cpp") return node.childForFieldName("name");
  // `struct point;` only promises a definition.
  if (type.endsWith("_specifier")) return node.childForFieldName("body") && node.childForFieldName("name");
  let declarator = node.childForFieldName("declarator") ?? node.childForFieldName("name");
  let isFunction = false;
  while (declarator?.type.endsWith("_declarator")) {
    isFunction ||= declarator.type === "function_declarator";
    declarator = declarator.childForFieldName("declarator") ?? declarator.lastNamedChild;
  }
  return isFunction || role === "value" ? declarator : null;
}

function typeName(node: Node | null | undefined, walk: Walk): string | undefined {
  return /(\w+)\s*(?:[<[]|$)/.exec(textOf(node, walk).slice(0, 200))?.[1];
}

function textOf(node: Node | null | undefined, walk: Walk): string {
  return node ? walk.text.slice(node.startIndex, node.endIndex) : "";
}
