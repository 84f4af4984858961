import { basename } from "node:path";
import { isKnown } from "../analysis/unknowns.ts";
import { expandBraces } from "../syntax/braces.ts";
import { Pattern, quotePattern } from "../syntax/pattern.ts";
import type { Call } from "./call.ts";
import { Options } from "./options.ts";
import type { Handler } from "./usage.ts";
import { orUnknown, runForEach } from "./wrappers.ts";

const MAX_SEARCHED = 3000;
const MAX_FILE_BYTES = 256 * 1024;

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

  const test = (): ((text: string) => boolean) | undefined => lineTest(call, patterns, options);
  if (listsFiles) call.printLines(() => matchingFiles(call, paths, options, test()));
  else if (isPiped && !options.has("-o -c -q -n")) {
    call.printLines(() => {
      const matches = test();
      const keeps = (line: string): boolean =>
        !matches || !isKnown(line) || matches(line) !== options.has("-v --invert-match");
      return call
        .input()
        .split(/[\n\0]/)
        .filter(keeps);
    });
  }
};

/** A test for the patterns, if they are simple enough to be said as globs. */
function lineTest(call: Call, patterns: string[], options: Options): ((text: string) => boolean) | undefined {
  const isFixed = options.has("-F --fixed-strings");
  const fold = (text: string): string => (options.has("-i --ignore-case -S") ? text.toLowerCase() : text);
  if (patterns.length === 0 || !patterns.every(isKnown)) return undefined;
  if (isFixed || patterns.every((pattern) => /^[\w\s/=:@"'-]*$/.test(pattern))) {
    return (text) => patterns.some((pattern) => fold(text).includes(fold(pattern)));
  }
  if (!patterns.every((pattern) => /^\^?([\w /=:@.-]|\\\.)*\$?$/.test(pattern))) return undefined;
  // With no repetition or choice in it, a regular expression cannot backtrack.
  const expressions = patterns.map((pattern) => new RegExp(fold(pattern), "m"));
  return (text) => {
    call.analysis.budget.spend(text.length / 10);
    return expressions.some((expression) => expression.test(fold(text)));
  };
}

function matchingFiles(call: Call, paths: string[], options: Options, test?: (text: string) => boolean): string[] {
  const { disk, unknowns } = call.analysis;
  const globs = options.values("-g --glob");
  const included = namePatterns(call, [
    ...options.values("--include"),
    ...globs.filter((text) => !text.startsWith("!")),
  ]);
  const negated = globs.flatMap((text) => (text.startsWith("!") ? [text.slice(1)] : []));
  const excluded = namePatterns(call, [...options.values("--exclude --exclude-dir"), ...negated]);
  const skipsHidden = !call.name.endsWith("grep") && !options.has("--hidden -. -u");
  const isInverted = options.has("-v --invert-match");
  const isListed = (path: string): boolean => {
    if (included && !included(path)) return false;
    if (!test || isInverted || !isKnown(path)) return true;
    return (
      test(disk.read(call.resolve(path), MAX_FILE_BYTES)?.toString() ?? "") !== options.has("-L --files-without-match")
    );
  };

  return paths.flatMap((path) => {
    if (!call.isDirectory(path)) return isListed(path) ? [path] : [];
    // Which files of the whole project match a real regular expression is not guessed at.
    if (!test && !included && call.resolve(path) === call.analysis.cwd) return [unknowns.add("…")];
    const found: string[] = [];
    const isWhole = disk.walk(call.resolve(path), MAX_SEARCHED, (name, entry) => {
      if (excluded?.(name) || (skipsHidden && entry.name.startsWith("."))) return false;
      return entry.kind !== "file" || (isListed(`${path}/${name}`) && found.push(`${path}/${name}`));
    });
    return isWhole ? found : [...found, `${path}/${unknowns.add("…")}`];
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
      call.analysis.disk.walk(call.resolve(root), MAX_SEARCHED, (path, { name, kind }) => {
        if (excluded?.(path) || (name.startsWith(".") && !options.has("-H --hidden -u"))) return false;
        const isOfType = !options.has("-t --type") || options.values("-t --type").some((type) => type[0] === kind[0]);
        return !(isOfType && matchesName?.(name) && hasExtension?.(name) !== false) || paths.push(`${root}/${path}`);
      });
    }
    return paths;
  };

  if (cut < 0) return call.printLines(found);
  const words = args.slice(cut + 1).filter((word) => word !== ";");
  if (!words.some((word) => word.includes("{}"))) words.push("{}");
  runForEach(call, orUnknown(call, found()), (path) => call.run(words.map((word) => word.split("{}").join(path))));
};
