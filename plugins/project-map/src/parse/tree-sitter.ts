import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { DiagnosticError } from "@cuecard/core";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import type { Language } from "./languages.ts";
import { PARSER_FIX, PARSER_PACKAGE } from "./parser-package.ts";

interface Runtime {
  library: typeof TreeSitter;
  directory: string;
}

let runtime: Promise<Runtime> | undefined;
const parsers = new Map<Language, Promise<TreeSitter.Parser>>();

/** Throws `map_parser_missing` where the grammars are not installed, as in a standalone runtime. */
function locateTreeSitter(): string {
  try {
    return createRequire(import.meta.url).resolve(PARSER_PACKAGE);
  } catch {
    throw new DiagnosticError({
      code: "map_parser_missing",
      message: `The map cannot be built here: this copy of cuecard comes without ${PARSER_PACKAGE}.`,
      fix: PARSER_FIX,
    });
  }
}

async function loadRuntime(): Promise<Runtime> {
  const entry = locateTreeSitter();
  const directory = dirname(entry);
  const library = createRequire(import.meta.url)(entry) as typeof TreeSitter;
  await library.Parser.init({ locateFile: (file) => join(directory, file) });
  return { library, directory };
}

async function loadParser(language: Language): Promise<TreeSitter.Parser> {
  // With nothing else to wait for, Node waits for all its background work, V8's slow optimiser included.
  const keepAwake = setInterval(() => {}, 1000);
  try {
    runtime ??= loadRuntime();
    const { library, directory } = await runtime;
    const grammar = await library.Language.load(readFileSync(join(directory, `tree-sitter-${language}.wasm`)));
    return new library.Parser().setLanguage(grammar);
  } finally {
    clearInterval(keepAwake);
  }
}

/** This thread's parser for a language, loaded on first use. */
export function parserFor(language: Language): Promise<TreeSitter.Parser> {
  const parser = parsers.get(language) ?? loadParser(language);
  parsers.set(language, parser);
  return parser;
}
