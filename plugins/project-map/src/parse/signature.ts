import { oneLine } from "@cuecard/core";
import type { Node } from "@vscode/tree-sitter-wasm";
import type { Role } from "./grammars.ts";
import type { Language } from "./languages.ts";

const MAX_SIGNATURE_LENGTH = 130;

/** Cut from a signature: `#if` lines and their other branches, a macro's backslash, a parameter's attributes. */
const NOISE: Partial<Record<Language, RegExp>> = {
  cpp: /^[ \t]*#[ \t]*(?:el(?:se|if)[\s\S]*?(?:endif|$(?!\n))|if|endif).*|\\$/gm,
  "c-sharp": /^[ \t]*#(?:el(?:se|if)[\s\S]*?(?:endif|$(?!\n)))?.*|(?<=[(,\]]\s*)\[[A-Z][^\]]*\]/gm,
};

/** The text that was parsed. */
export interface Source {
  text: string;
  language: Language;
}

/** A declaration on one line, without its body or value. */
export function signatureOf(node: Node, nameNode: Node, role: Role, source: Source): string {
  const head = role === "value" ? valueSignature(node, nameNode, source) : headOf(node, nameNode, source);
  const noise = NOISE[source.language];
  return tidy(noise ? head.replace(noise, "") : head);
}

/** The declaration up to its body, without the annotations before it. */
function headOf(node: Node, nameNode: Node, source: Source): string {
  const initializers = source.language === "cpp" ? node.childForFieldName("declarator")?.nextNamedSibling : null;
  const body =
    (initializers?.type === "field_initializer_list" ? initializers : null) ??
    node.childForFieldName("body") ??
    node.childForFieldName("accessors") ??
    node.childForFieldName("value");
  const isBodyless = source.language === "ruby" || node.type === "macro_definition";
  const last = isBodyless
    ? (node.childForFieldName("parameters") ?? node.childForFieldName("superclass") ?? nameNode)
    : node;
  const end = body && !isBodyless ? body.startIndex : last.endIndex;
  const start = Math.max(node.startIndex, nameNode.startIndex - 300);
  const before = source.text.slice(start, nameNode.startIndex).replace(/^\s*(?:@(?!interface)|#?\[).*\n/gm, "");
  return before + source.text.slice(nameNode.startIndex, Math.min(end, nameNode.startIndex + 600));
}

/** What a variable, a member or an assignment is set to. */
export function findValue(node: Node): Node | null {
  return node.childForFieldName("value") ?? node.childForFieldName("right");
}

export function isFunction(value: Node | null): boolean {
  return value?.type.includes("function") === true;
}

const VALUE_KEYWORDS: Record<string, string> = {
  type_spec: "type ",
  type_alias: "type ",
  const_spec: "const ",
  var_spec: "var ",
};

function valueSignature(node: Node, nameNode: Node, source: Source): string {
  if (node.type === "type_definition") return `typedef ${source.text.slice(nameNode.startIndex, nameNode.endIndex)}`;
  const keyword = node.type === "variable_declarator" ? `${node.parent?.firstChild?.type} ` : VALUE_KEYWORDS[node.type];
  const value = findValue(node);
  const body = isFunction(value) ? value?.childForFieldName("body") : null;
  const head = source.text.slice(
    node.startIndex,
    Math.min((body ?? value)?.startIndex ?? node.endIndex, node.startIndex + 600),
  );
  return (keyword ?? "") + (node.type === "type_spec" ? (head.split("{", 1)[0] ?? "") : head);
}

function tidy(head: string): string {
  const plain = oneLine(head.replace(/\/\*[\s\S]*?\*\/|(?:^|\s)(?:\/\/|#(?![\w[])).*/g, " "))
    .replace(/([([]|\w<) |,? ([)\],])/g, "$1$2")
    // A default argument can be a password.
    .replace(/(= ?)(["'`])(?:\\.|(?!\2)[^\\]){12,}(?:\2|$)/g, "$1…")
    .replace(/ ?(?:=>|[=:;{])$/, "");
  return oneLine(plain, MAX_SIGNATURE_LENGTH);
}
