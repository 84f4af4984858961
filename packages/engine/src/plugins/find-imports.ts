import { readFileSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, isAbsolute, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { realPath } from "@cuecard/files";
import { init, parse } from "es-module-lexer";
import { moduleResolve } from "import-meta-resolve";

/** Every event looks at each of these files, so their number is bounded. */
const MOST_FILES = 1000;
const SOURCE_LIMIT_BYTES = 16 * 2 ** 20;

/** What `require` may add to a path. */
const ENDINGS = ["", ".js", ".json", ".node", "/index.js", "/index.json"];

/** The lexer knows only ES modules. A match inside a comment costs no more than one watched file. */
const REQUIRE_CALL = /\brequire\s*\(\s*(["'`])([^"'`$\n]+)\1\s*\)/g;

/**
 * The files that a module imports by a fixed name, directly or through others, found without running it. A file that
 * is missing is listed too. Of an installed dependency, only the entry is.
 */
export async function findImports(entry: string): Promise<string[]> {
  await init;
  const found = new Set([entry]);
  const toScan = new Set([realPath(entry)]);
  for (const file of toScan) {
    found.add(file);
    for (const specifier of listSpecifiers(file)) {
      const isPath = /^(\.\.?(\/|$)|file:)/.test(specifier) || isAbsolute(specifier);
      const path = isPath ? resolvePath(specifier, file) : resolveName(specifier, file);
      if (path === undefined || found.size >= MOST_FILES) continue;
      found.add(path);
      const isDependency = !isPath && !specifier.startsWith("#") && /[\\/]node_modules[\\/]/.test(path);
      if (!isDependency) toScan.add(realPath(path));
    }
  }
  return [...found].slice(1);
}

function listSpecifiers(file: string): string[] {
  const source = readSource(file);
  const required = Array.from(source.matchAll(REQUIRE_CALL), (match) => match[2] ?? "");
  try {
    const [imports] = parse(source);
    return [...imports.flatMap(({ n: name }) => name ?? []), ...required];
  } catch {
    return required; // The syntax error is reported when the plugin is loaded.
  }
}

function readSource(file: string): string {
  try {
    const stats = statSync(file);
    const isSource = stats.isFile() && stats.size <= SOURCE_LIMIT_BYTES && !/\.(json|node|wasm)$/.test(file);
    return isSource ? readFileSync(file, "utf8").replace(/^\ufeff/, "") : "";
  } catch {
    return "";
  }
}

function resolvePath(specifier: string, importer: string): string | undefined {
  try {
    // `import` reads a specifier as a URL, and `require` reads it as a path.
    const imported = fileURLToPath(new URL(specifier, pathToFileURL(importer)));
    const required = ENDINGS.map((ending) => resolve(dirname(importer), specifier + ending));
    const file = [imported, ...required].find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
    return file ?? (statSync(imported, { throwIfNoEntry: false }) ? undefined : imported);
  } catch {
    return undefined;
  }
}

function resolveName(specifier: string, importer: string): string | undefined {
  if (isBuiltin(specifier)) return undefined;
  for (const condition of ["import", "require"]) {
    try {
      return fileURLToPath(moduleResolve(specifier, pathToFileURL(importer), new Set(["node", condition])));
    } catch {
      // Not installed, or not under this condition.
    }
  }
  return undefined;
}
