import { dirname, resolve } from "node:path";
import { relativePath } from "@cuecard/files";
import { TEXT_FILE } from "./parse-document.ts";
import type { ProjectFiles } from "./project-files.ts";
import type { Rule } from "./rule.ts";

// Claude Code and Gemini CLI stop at this depth too.
const MAX_DEPTH = 5;
const MAX_FILES = 100;

/** The rule, then each text file that it imports, directly or not, as a rule of the same scope. */
export function followImports(files: ProjectFiles, rule: Rule, accepts: (realPath: string) => boolean): Rule[] {
  const found = new Map([[rule.realPath, rule]]);
  let importers = [rule];
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const paths = importers.flatMap((importer) =>
      importer.document.imports.map((path) => resolveImport(files, importer, path)),
    );
    importers = [];
    for (const path of paths) {
      const { realPath, document } = files.read(path);
      if (!document || found.has(realPath) || found.size > MAX_FILES) continue;
      if (!TEXT_FILE.test(realPath) || !accepts(realPath)) continue;
      const file = relativePath(files.root, path);
      const imported = { ...rule, id: file, name: file, file, realPath, document };
      found.set(realPath, imported);
      importers.push(imported);
    }
  }
  return [...found.values()];
}

/** An accented letter has two Unicode forms, and the text need not use the one that the file's name has. */
function resolveImport(files: ProjectFiles, { realPath = "" }: Rule, path: string): string {
  const directory = dirname(realPath);
  const forms = [path, path.normalize("NFC"), path.normalize("NFD")];
  return resolve(directory, forms.find((form) => files.read(resolve(directory, form)).document) ?? path);
}
