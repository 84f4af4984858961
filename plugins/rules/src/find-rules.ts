import { join } from "node:path";
import { type Diagnostic, hashText } from "@cuecard/core";
import { createFileCache } from "@cuecard/files";
import { FILE_FORMATS, type FileFormat, FOLDER_FORMATS, type FolderFormat } from "./formats.ts";
import { type Globs, parseGlobs } from "./globs.ts";
import { type Document, TEXT_FILE } from "./parse-document.ts";
import { malformed, outsideProject, unreadable } from "./problems.ts";
import type { ProjectFiles } from "./project-files.ts";
import type { Options, Rule } from "./rule.ts";
import { listRuleFiles } from "./rule-files.ts";

/** Where rules are looked for, and what has been found wrong with them. */
export interface Search {
  files: ProjectFiles;
  problems: Diagnostic[];
}

type Content = Required<Pick<Rule, "file" | "realPath" | "document">>;

const CACHE_VERSION = 1;
const MAX_CACHED_FOLDERS = 32;

const folders = createFileCache<{ rules: Rule[]; problems: Diagnostic[] }>(MAX_CACHED_FOLDERS);

/** The rules of the config, then those kept in each of `bases`. */
export async function findRules(search: Search, { rules, sources }: Options, bases: string[]): Promise<Rule[]> {
  const found = rules.flatMap((rule, index) => readConfigRule(search, rule, index) ?? []);
  const fileFormats = FILE_FORMATS.filter(({ source }) => sources.includes(source));
  const folderFormats = FOLDER_FORMATS.filter(({ source }) => sources.includes(source));
  for (const base of bases) {
    for (const format of fileFormats) {
      const rule = readInstructionFile(search, base, format);
      if (rule) found.push(rule);
    }
    for (const format of folderFormats) {
      const folder = search.files.find(base, format.folder);
      if (folder !== undefined) found.push(...(await readCachedFolder(search, base, folder, format)));
    }
  }
  return found;
}

function readConfigRule(search: Search, entry: Options["rules"][number], index: number): Rule | undefined {
  const { name, paths, content = "", file } = entry;
  const scope = readGlobs(search, paths, `Rule ${name}`, `plugins.rules.rules.${index}.paths`);
  const rule = { id: `config/${name}`, name, origin: "config", base: "", scope };
  if (file === undefined) return { ...rule, document: wrapText(content) };
  const read = readContent(search, file);
  return read && { ...rule, ...read };
}

function wrapText(body: string): Document {
  return { fields: {}, body, hash: hashText(body), frontMatter: "none", imports: [], isPointer: false };
}

function readInstructionFile(search: Search, base: string, format: FileFormat): Rule | undefined {
  const { files } = search;
  const file = (format.replacedBy && files.find(base, format.replacedBy)) ?? files.find(base, format.path);
  if (file === undefined || isDocumentationPage(base, file, format)) return undefined;
  // Some tools take a folder of the same name as their file.
  if (!files.read(file).document && files.isDirectory(file)) return undefined;
  const content = readRuleFile(search, file);
  if (!content) return undefined;
  const imports = format.imports === true || content.document.isPointer;
  return { id: file, name: file, origin: format.path, base, scope: "always", imports, ...content };
}

/** Below the root, a name such as `docs/agents.md` is far more often a page about agents than a file for them. */
function isDocumentationPage(base: string, file: string, { path }: FileFormat): boolean {
  return base !== "" && !path.startsWith(".") && file === base + path.toLowerCase();
}

async function readCachedFolder(search: Search, base: string, folder: string, format: FolderFormat): Promise<Rule[]> {
  const { files } = search;
  const { rules, problems } = await folders.get({
    root: join(files.root, folder),
    version: JSON.stringify([CACHE_VERSION, files.root, files.allowed]),
    file: files.cacheDirectory && `${files.cacheDirectory}/folder-${hashText(folder)}.json`,
    build(track) {
      const tracked: Search = { files: files.tracking(track), problems: [] };
      return { rules: readFolder(tracked, base, folder, format), problems: tracked.problems };
    },
  });
  search.problems.push(...problems);
  return rules;
}

function readFolder(search: Search, base: string, folder: string, format: FolderFormat): Rule[] {
  return listRuleFiles(search.files, folder, format, search.problems).flatMap((file) => {
    const content = readRuleFile(search, file);
    if (!content) return [];
    const scope = readScope(search, content, format);
    return { id: file, name: file, origin: format.folder, base, scope, ...content };
  });
}

function readScope(search: Search, { file, document }: Content, format: FolderFormat): Rule["scope"] {
  if (document.frontMatter === "unclosed") {
    const fix = "End the front matter with a line of three dashes.";
    search.problems.push(malformed(file, `${file}: its front matter is never closed.`, fix));
    return "never";
  }
  const applies = format.appliesTo(document.fields);
  if (typeof applies === "boolean") return applies ? "always" : "never";
  return readGlobs(search, applies, file, file);
}

function readGlobs({ problems }: Search, written: string | string[], label: string, target: string): Globs {
  const globs = parseGlobs(written);
  const fix = "Write each glob from the project's root, such as src/**/*.{ts,tsx}.";
  for (const fault of globs.faults) problems.push(malformed(target, `${label}: ${fault}.`, fix));
  return globs;
}

function readRuleFile(search: Search, file: string): Content | undefined {
  const content = readContent(search, file);
  if (!content || TEXT_FILE.test(content.realPath)) return content;
  // A link among the rules must not carry a file of secrets to the model.
  search.problems.push(unreadable(file, `${file} is a link to a file that is not Markdown.`));
  return undefined;
}

function readContent({ files, problems }: Search, file: string): Content | undefined {
  const { realPath, document, error = "" } = files.read(file);
  if (!document) problems.push(unreadable(file, error));
  else if (!files.isAllowed(realPath)) problems.push(outsideProject(file, realPath));
  else return { file, realPath, document };
  return undefined;
}
