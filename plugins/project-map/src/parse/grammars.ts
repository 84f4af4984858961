import type { Language } from "./languages.ts";

/**
 * What a kind of syntax node means to the outline. A `wrapper` holds declarations and is not one; a `type` is one and
 * holds members; a `value` is named without what it is set to; an `extension` adds members to a type named elsewhere.
 * A `call` may be given functions or a block; a `scope` is such a function, whose own functions count and whose
 * variables do not; a `macro` holds declarations that the grammar leaves unparsed.
 */
export type Role = "wrapper" | "type" | "function" | "value" | "extension" | "import" | "call" | "scope" | "macro";

export interface Grammar {
  roles: Map<string, Role>;
  /** The modules that an `import` node's text names, in the form of `FileFacts.imports`. */
  importsIn(text: string): string[];
  isHidden(declaration: { name: string; signature: string; isMember: boolean; isExported: boolean }): boolean;
}

function roles(lists: Partial<Record<Role, string>>): Map<string, Role> {
  const entries = Object.entries({ ...lists, wrapper: `ERROR ${lists.wrapper ?? ""}` });
  return new Map(entries.flatMap(([role, list]) => list.split(" ").map((type) => [type, role as Role])));
}

function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (match) => match[1] ?? "");
}

const isPrivate: Grammar["isHidden"] = ({ signature }) => /\bprivate\b/.test(signature);

const script: Grammar = {
  roles: roles({
    wrapper:
      "export_statement ambient_declaration lexical_declaration variable_declaration expression_statement module " +
      "statement_block if_statement else_clause try_statement catch_clause return_statement object arguments " +
      "parenthesized_expression unary_expression binary_expression sequence_expression member_expression " +
      "await_expression as_expression satisfies_expression",
    call: "call_expression new_expression",
    scope: "function_expression arrow_function",
    type: "class_declaration abstract_class_declaration interface_declaration internal_module",
    function:
      "function_declaration generator_function_declaration function_signature method_definition method_signature " +
      "abstract_method_signature enum_declaration",
    value: "variable_declarator type_alias_declaration assignment_expression pair",
    import: "import_statement",
  }),
  importsIn: (text) => captures(text, /(?:\bfrom\s*|^import\s*|\brequire\()["']([^"'\n]+)["']/g),
  isHidden: ({ name, signature, isMember, isExported }) =>
    isMember ? /^[#_]/.test(name) || /^private\b/.test(signature) : !isExported,
};

function pythonImports(text: string): string[] {
  const [, dots = "", module = "", list = ""] = /^(?:from\s+(\.*)([\w.]*)\s+)?import\b([\s\S]*)/.exec(text) ?? [];
  const base = dots ? `./${"../".repeat(dots.length - 1)}` : "";
  const names = captures(list.replace(/#.*|\bas\s+\w+/g, ""), /([\w.]+|\*)/g);
  return names.map((name) => base + (module ? `${module}.${name}` : name).replaceAll(".", "/"));
}

function rustImports(text: string): string[] {
  const tree = text.replace(/\/\/.*|^.*?\buse\s+|\s+as\s+\w+/g, "");
  const prefixes: string[] = [];
  const paths: string[] = [];
  for (const token of tree.match(/[\w:*]+\{?|[{}]/g) ?? []) {
    if (token.endsWith("{")) prefixes.push(token.slice(0, -1));
    else if (token === "}") prefixes.pop();
    else paths.push((prefixes.join("") + token).replace(/^::/, "").replaceAll("::", "/"));
  }
  return paths;
}

export const GRAMMARS: Record<Language, Grammar> = {
  javascript: script,
  typescript: script,
  tsx: script,
  python: {
    roles: roles({
      wrapper:
        "decorated_definition expression_statement if_statement elif_clause else_clause try_statement except_clause " +
        "finally_clause with_statement for_statement while_statement block",
      type: "class_definition",
      function: "function_definition",
      value: "assignment",
      import: "import_statement import_from_statement",
    }),
    importsIn: pythonImports,
    isHidden: ({ name }) => name.startsWith("_"),
  },
  go: {
    roles: roles({
      wrapper: "type_declaration const_declaration var_declaration var_spec_list",
      function: "function_declaration method_declaration",
      value: "type_spec type_alias const_spec var_spec",
      import: "import_declaration",
    }),
    importsIn: (text) => captures(text, /"([^"\n]+)"/g),
    isHidden: ({ name }) => /^[a-z_]/.test(name),
  },
  rust: {
    roles: roles({
      wrapper: "mod_item foreign_mod_item declaration_list expression_statement block",
      macro: "macro_invocation",
      type: "trait_item",
      extension: "impl_item",
      function: "function_item function_signature_item struct_item enum_item union_item macro_definition",
      value: "const_item static_item type_item",
      import: "use_declaration",
    }),
    importsIn: rustImports,
    isHidden: ({ signature }) => !/^(?:pub|macro_rules)\b/.test(signature),
  },
  java: {
    roles: roles({
      wrapper: "enum_body_declarations",
      type: "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration",
      function: "method_declaration",
      import: "import_declaration",
    }),
    importsIn: (text) => captures(text, /^import\s+(?:static\s+)?([\w.]*\w)/g).map((name) => name.replaceAll(".", "/")),
    isHidden: isPrivate,
  },
  "c-sharp": {
    roles: roles({
      wrapper:
        "namespace_declaration file_scoped_namespace_declaration declaration_list preproc_if preproc_elif " +
        "preproc_else global_statement",
      type: "class_declaration interface_declaration struct_declaration record_declaration",
      function:
        "method_declaration local_function_statement enum_declaration delegate_declaration property_declaration",
      import: "using_directive",
    }),
    importsIn: (text) => captures(text, /([\w.]+)\s*;/g).map((name) => name.replaceAll(".", "/")),
    isHidden: isPrivate,
  },
  cpp: {
    roles: roles({
      wrapper:
        "namespace_definition declaration_list linkage_specification template_declaration preproc_if preproc_ifdef " +
        "preproc_else preproc_elif",
      type: "class_specifier struct_specifier union_specifier",
      function: "function_definition declaration field_declaration enum_specifier",
      value: "type_definition alias_declaration preproc_function_def",
      import: "preproc_include",
    }),
    importsIn: (text) => captures(text, /["<]([^">\n]+)[">]/g),
    isHidden: ({ signature, isMember }) => !isMember && /^static\b(?! inline)/.test(signature),
  },
  ruby: {
    roles: roles({
      wrapper:
        "singleton_class body_statement do_block block block_body argument_list begin rescue if unless then " +
        "elsif else if_modifier unless_modifier case when",
      type: "class module",
      function: "method singleton_method",
      value: "assignment",
      import: "call",
    }),
    importsIn: (text) => {
      const [, isRelative, path] = /^require(_relative)?[\s(]+["']([^"'#\n]+)["']/.exec(text) ?? [];
      return path ? [isRelative ? `./${path}` : path] : [];
    },
    isHidden: () => false,
  },
  php: {
    roles: roles({
      wrapper:
        "namespace_definition compound_statement colon_block if_statement else_if_clause else_clause try_statement " +
        "declare_statement parenthesized_expression arguments argument",
      call: "function_call_expression member_call_expression scoped_call_expression",
      scope: "anonymous_function",
      type: "class_declaration interface_declaration trait_declaration enum_declaration",
      function: "function_definition method_declaration",
      import: "namespace_use_declaration expression_statement",
    }),
    importsIn: (text) => [
      ...captures(text, /^use\s+(?:function\s+|const\s+)?\\?([\w\\]*\w)/g).map((name) => name.replaceAll("\\", "/")),
      ...captures(text, /^(?:require|include)[^"']*["']\/?([^"'$\n]+)["']/g).map((path) => `./${path}`),
    ],
    isHidden: isPrivate,
  },
  bash: {
    roles: roles({
      wrapper:
        "if_statement elif_clause else_clause case_statement case_item list compound_statement subshell " +
        "redirected_statement",
      function: "function_definition",
      import: "command",
    }),
    importsIn: (text) => captures(text, /^(?:source|\.)\s.*?(?<![\w$.-])([\w.-]+)["']?$/g),
    isHidden: ({ name }) => name.startsWith("_"),
  },
};
