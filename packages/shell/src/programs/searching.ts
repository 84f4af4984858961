import { basename, dirname } from "node:path";
import type { ContentSearch } from "@cuecard/core";
import { isKnown, isWhollyUnknown } from "../analysis/unknowns.ts";
import { expandBraces } from "../patterns/braces.ts";
import { Pattern, quotePattern } from "../patterns/pattern.ts";
import type { Call } from "./call.ts";
import { Options } from "./options.ts";
import { exactTest, roughTest, type TextTest, translatePatterns } from "./search-patterns.ts";
import type { Handler } from "./usage.ts";
import { orUnknown, runForEach } from "./wrappers.ts";

const MAX_SEARCHED = 3000;
const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** The names of ripgrep's commonest file types. Any other is taken to cover every file. */
const TYPE_GLOBS = new Map([
  ["ts", "*.{ts,tsx,cts,mts}"],
  ["js", "*.{js,jsx,cjs,mjs,vue}"],
  ["py", "*.{py,pyi}"],
  ["go", "*.go"],
  ["rust", "*.rs"],
  ["java", "*.{java,jsp,jspx,properties}"],
  ["md", "*.{md,mdx,markdown}"],
]);

const GREP_VALUED =
  "-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context --include --exclude --exclude-dir --exclude-from";
const RIPGREP_VALUED = `${GREP_VALUED} -g --glob --iglob -t --type -T --type-not -r --replace -E --encoding -M --max-columns -j --threads -d --max-depth --max-filesize --sort --sortr --color --colors --pre --type-add --ignore-file --ignore -G`;

/** grep, ripgrep and their kin. */
export const grep: Handler = (call, args) => {
  const isGrep = call.name.endsWith("grep");
  const options = new Options(args, { valued: isGrep ? `${GREP_VALUED} -d -D` : RIPGREP_VALUED });
  const paths = [...options.operands];
  const patterns = options.has("-e --regexp -f --file --files") ? options.values("-e --regexp") : paths.splice(0, 1);
  const isRecursive = !isGrep || options.has("-r -R --recursive");
  const listsFiles = options.has("-l -L --files --files-with-matches --files-without-match");
  const isPiped = paths.length === 0 && !listsFiles && (isGrep ? !isRecursive : call.isPiped);
  if (paths.length === 0 && !isPiped) paths.push(".");
  for (const path of [...options.values("-f --file"), ...paths]) call.read(path);
  for (const program of options.values("--pre")) call.run([program, ...paths]);

  call.isQuiet = listsFiles || options.has("-q --quiet --silent -c --count --count-matches");
  const directories = isRecursive && !call.isQuiet ? paths.filter((path) => call.isDirectory(path)) : [];
  call.show(directories.map((directory) => describeSearch(call, directory, patterns, options)));

  if (listsFiles) call.printLines(() => matchingFiles(call, paths, options, fileTest(call, patterns, options)));
  else if (isPiped && !options.has("-o -c -q -n")) call.printLines(() => keptLines(call, patterns, options));
};

function describeSearch(call: Call, directory: string, patterns: string[], options: Options): ContentSearch {
  const isGrep = call.name.endsWith("grep");
  const isBasic = /^g?grep$/.test(call.name) && !options.has("-E -P --extended-regexp --perl-regexp");
  const pattern = translatePatterns(patterns, options, isBasic);
  const expand = (globs: string[]): string[] => globs.flatMap((text) => expandBraces(text, call.analysis.budget));
  const { included, excluded } = selectNames(options);
  // ripgrep searches a file that a glob names, even one that is hidden or ignored.
  const searchesAll = isGrep || options.values("-g --glob").some((text) => !text.startsWith("!"));
  const unrestricted = options.given.filter(({ name }) => name === "-u" || name === "--unrestricted").length;
  return {
    directory: call.resolve(directory),
    ...(pattern !== undefined && { pattern }),
    ignoresCase: options.has("-i --ignore-case -S --smart-case"),
    include: expand(included),
    exclude: expand(excluded),
    skipsHidden: !searchesAll && !options.has("--hidden -.") && unrestricted < 2,
    skipsIgnored: !searchesAll && !options.has("--no-ignore --no-ignore-vcs") && unrestricted < 1,
  };
}

/** The globs by which a search takes and leaves files. */
function selectNames(options: Options): { included: string[]; excluded: string[] } {
  const globs = options.values("-g --glob");
  const types = options.values("-t --type").map((type) => TYPE_GLOBS.get(type) ?? "*");
  const negated = globs.flatMap((text) => (text.startsWith("!") ? [text.slice(1)] : []));
  return {
    included: [...options.values("--include"), ...types, ...globs.filter((text) => !text.startsWith("!"))],
    excluded: [...options.values("--exclude --exclude-dir"), ...negated],
  };
}

/** The lines of the input that may pass. Of an unknown line, it is the guess that is filtered. */
function keptLines(call: Call, patterns: string[], options: Options): string[] {
  const { unknowns, budget } = call.analysis;
  const matches = lineTest(call, patterns, options, options.has("-v --invert-match"));
  const keep = (text: string): string[] => {
    budget.spend(text.length);
    return text.split(/[\n\0]/).flatMap((line) => {
      if (!matches) return [line];
      if (isWhollyUnknown(line))
        return [unknowns.add(unknowns.show(line), () => keep(unknowns.reveal(line)).join("\n"))];
      return !isKnown(line) || matches(line) ? [line] : [];
    });
  };
  return keep(call.input());
}

/** Whether a search that lists files may list one with this text; undefined if that cannot be told. */
export function fileTest(call: Call, patterns: string[], options: Options): TextTest | undefined {
  if (options.has("-v --invert-match")) return undefined;
  return lineTest(call, patterns, options, options.has("-L --files-without-match"));
}

/** The files under `directory` whose text passes `test`. One unknown stands for those that are too many or too large. */
export function searchFiles(call: Call, directory: string, paths: string[], test: TextTest | undefined): string[] {
  const { disk, unknowns } = call.analysis;
  const unread = paths.slice(MAX_SEARCHED).map((path) => call.resolve(path));
  const found = paths.slice(0, MAX_SEARCHED).filter((path) => {
    if (!test || !isKnown(path)) return true;
    const absolute = call.resolve(path);
    const text = disk.readText(absolute, MAX_FILE_BYTES);
    const stats = disk.stat(absolute);
    if (text !== undefined || !stats?.isFile() || stats.size === 0) return test(text ?? "");
    unread.push(absolute);
    return false;
  });
  return [...found, ...unknowns.addUnlisted(directory, unread.filter(isKnown))];
}

function lineTest(call: Call, patterns: string[], options: Options, isInverted: boolean): TextTest | undefined {
  const { budget } = call.analysis;
  const exact = exactTest(patterns, options, budget);
  if (isInverted) return exact && ((text) => !exact(text));
  const isBasic = /^(g?grep|git)$/.test(call.name) && !options.has("-E -P --extended-regexp --perl-regexp");
  return exact ?? roughTest(patterns, options, isBasic, budget);
}

function matchingFiles(call: Call, paths: string[], options: Options, test?: TextTest): string[] {
  const { disk, unknowns } = call.analysis;
  const globs = selectNames(options);
  const included = namePatterns(call, globs.included);
  const excluded = namePatterns(call, globs.excluded);
  const onlyName = globs.included.length === 1 ? globs.included[0] : undefined;
  const skipsHidden = !call.name.endsWith("grep") && !options.has("--hidden -. -u");
  const isListed = (path: string): boolean => !isKnown(path) || included?.(path) !== false;

  return paths.flatMap((path) => {
    if (!call.isDirectory(path)) return searchFiles(call, dirname(path), [path].filter(isListed), test);
    // A pattern that tells nothing of the files is not taken to match the whole project.
    if (!test && !included && call.resolve(path) === call.analysis.cwd) return [unknowns.add("…")];
    const found: string[] = [];
    const unfinished = disk.walk(call.resolve(path), MAX_SEARCHED, (name, entry) => {
      if (excluded?.(name) || (skipsHidden && entry.name.startsWith("."))) return false;
      return entry.kind !== "file" || (isListed(`${path}/${name}`) && found.push(`${path}/${name}`));
    });
    return [...searchFiles(call, path, found, test), ...unknowns.addUnlisted(path, unfinished, onlyName)];
  });
}

function namePatterns(call: Call, globs: string[]): ((path: string) => boolean) | undefined {
  const { budget } = call.analysis;
  const patterns = globs.flatMap((text) => expandBraces(text, budget)).map((text) => new Pattern(text, budget));
  if (patterns.length === 0) return undefined;
  return (path) =>
    patterns.some((pattern) => pattern.matches(basename(path)) || pattern.matches(path.replace(/^\.\//, "")));
}

export const fd: Handler = (call, args) => {
  const cut = args.findIndex((arg) => /^(-[xX]|--exec|--exec-batch)$/.test(arg));
  const options = new Options(cut < 0 ? args : args.slice(0, cut), {
    valued: "-e --extension -t --type -E --exclude -d --max-depth -S --size --changed-within --changed-before -j -c",
  });
  const [pattern = "", ...named] = options.operands;
  const roots = named.length > 0 ? named : ["."];
  for (const root of roots) call.list(root);

  const found = (): string[] => {
    const literal = quotePattern(pattern.replace(/[\\^$]/g, "").replace(/^\.\*?$/, ""));
    const matchesName = namePatterns(call, [options.has("-g --glob") ? pattern : `*${literal}*`]);
    const hasExtension = namePatterns(
      call,
      options.values("-e --extension").map((extension) => `*.${extension}`),
    );
    const excluded = namePatterns(call, options.values("-E --exclude"));
    const paths: string[] = [];
    for (const root of roots) {
      const unfinished = call.analysis.disk.walk(call.resolve(root), MAX_SEARCHED, (path, { name, kind }) => {
        if (excluded?.(path) || (name.startsWith(".") && !options.has("-H --hidden -u"))) return false;
        const isOfType = !options.has("-t --type") || options.values("-t --type").some((type) => type[0] === kind[0]);
        return !(isOfType && matchesName?.(name) && hasExtension?.(name) !== false) || paths.push(`${root}/${path}`);
      });
      const [extension, another] = options.values("-e --extension");
      paths.push(
        ...call.analysis.unknowns.addUnlisted(root, unfinished, extension && !another ? `*.${extension}` : ""),
      );
    }
    return paths;
  };

  if (cut < 0) return call.printLines(found);
  const words = args.slice(cut + 1).filter((word) => word !== ";");
  if (!words.some((word) => word.includes("{}"))) words.push("{}");
  runForEach(call, orUnknown(call, found()), (path) => call.run(words.map((word) => word.split("{}").join(path))));
};
