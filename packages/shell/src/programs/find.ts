import { basename, dirname } from "node:path";
import type { Entry } from "../analysis/disk.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { Pattern } from "../patterns/pattern.ts";
import type { Call } from "./call.ts";
import { globOf, measures, succeeds } from "./find-tests.ts";
import { isListed } from "./options.ts";
import type { Handler } from "./usage.ts";
import { orUnknown, runForEach } from "./wrappers.ts";

const MAX_VISITED = 5000;

const RUNNERS = "-exec -execdir -ok -okdir";
const FILE_PRINTERS = "-fprint -fprint0 -fprintf -fls";
const VALUED =
  "-atime -amin -ctime -cmin -perm -user -group -uid -gid -links -inum -samefile -iregex -regextype -lname -ilname -fstype -xtype -used -anewer -cnewer";

interface Visit extends Entry {
  path: string;
  isPruned?: boolean;
}

/** Undefined where the answer depends on what is not looked at, such as a file's owner. */
type Test = (visit: Visit, isCertain: boolean) => boolean | undefined;

/** An action of the expression, with the paths that may reach it. */
interface Step {
  words: string[];
  paths: string[];
}

/** `find`, whose expression is run over the real tree to tell which files an action reaches. */
export const find: Handler = (call, args) => {
  const rest = args.slice(
    Math.max(
      0,
      args.findIndex((arg) => !/^-[HLPEx]$/.test(arg)),
    ),
  );
  const cut = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const named = cut < 0 ? rest : rest.slice(0, cut);
  const roots = named.length > 0 ? named : ["."];
  for (const root of roots) call.list(root);

  const expression = new Expression(call, cut < 0 ? [] : rest.slice(cut));
  let hasWalked = false;
  const pathsOf = (step: Step): string[] => {
    if (!hasWalked) for (const root of roots) expression.walk(root);
    hasWalked = true;
    return step.paths;
  };

  for (const step of expression.steps) {
    const [action = "", ...words] = step.words;
    if (action === "-delete") {
      call.raise("changes");
      for (const path of pathsOf(step)) call.remove(path);
    } else if (isListed(action, FILE_PRINTERS)) call.write(words[0] ?? "");
    else if (isListed(action, RUNNERS)) execute(call, action, words, pathsOf(step));
    else call.printLines(() => pathsOf(step));
  }
};

function execute(call: Call, action: string, words: string[], paths: string[]): void {
  const command = words.slice(0, -1);
  const isBeside = action.endsWith("dir");
  if (words.at(-1) === "+" && !isBeside) {
    call.run([...command.slice(0, -1), ...orUnknown(call, paths)]);
    return;
  }
  runForEach(call, paths, (path) => {
    const name = isBeside && isKnown(path) ? `./${basename(path)}` : path;
    call.run(
      command.map((word) => word.split("{}").join(name)),
      isBeside ? call.resolve(dirname(path)) : call.cwd,
    );
  });
}

class Expression {
  readonly steps: Step[] = [];
  readonly #call: Call;
  readonly #words: string[];
  readonly #test: Test;
  #at = 0;
  #depths = { min: 0, max: Number.POSITIVE_INFINITY };

  constructor(call: Call, words: string[]) {
    this.#call = call;
    this.#words = words;
    const test = this.#parseOr();
    this.#test = this.steps.length > 0 ? test : joined([test, this.#step(["-print"])], false);
  }

  walk(root: string): void {
    const { disk, unknowns, budget } = this.#call.analysis;
    const enters = (visit: Visit, depth: number): boolean => {
      budget.spend(this.#words.length * 10);
      if (depth >= this.#depths.min) this.#test(visit, true);
      return !visit.isPruned && depth < this.#depths.max;
    };
    const absolute = this.#call.resolve(root);
    const prefix = root.replace(/\/?$/, "/");
    if (!isKnown(absolute)) {
      for (const step of this.steps) step.paths.push(prefix + unknowns.add("…"));
      return;
    }
    const kind = disk.isDirectory(absolute) ? "directory" : "file";
    if (!enters({ path: root, name: basename(root), kind }, 0)) return;
    const unfinished = disk.walk(absolute, MAX_VISITED, (path, entry) => {
      const depth = path.split("/").length;
      const goesIn = enters({ ...entry, path: prefix + path }, depth);
      // A walk stays out of git's directory and find does not, so one file stands for those in it.
      const isGitDirectory = entry.name === ".git" && entry.kind === "directory";
      if (goesIn && isGitDirectory) enters({ path: `${prefix}${path}/HEAD`, name: "HEAD", kind: "file" }, depth + 1);
      return goesIn;
    });
    const rest = unknowns.addUnlisted(prefix, unfinished, this.#findRequiredName());
    for (const step of this.steps) step.paths.push(...rest);
  }

  /** The glob that a file's name must match to reach any action, where that is plain to see. */
  #findRequiredName(): string | undefined {
    const words = this.#words;
    if (words.some((word) => isListed(word, "-o -or , ("))) return undefined;
    const firstAction = words.indexOf(this.steps[0]?.words[0] ?? "");
    const tests = firstAction < 0 ? words : words.slice(0, firstAction);
    const at = tests.findIndex((word, index) => /^-i?name$/.test(word) && !isListed(tests[index - 1] ?? "", "! -not"));
    return at < 0 ? undefined : tests[at + 1];
  }

  #parseOr(): Test {
    const choices: Test[][] = [[]];
    while (this.#at < this.#words.length) {
      const word = this.#words[this.#at++] ?? "";
      if (word === ")") break;
      if (word === "-o" || word === "-or" || word === ",") choices.push([]);
      else if (word !== "-a" && word !== "-and") choices.at(-1)?.push(this.#parsePrimary(word));
    }
    return joined(
      choices.map((tests) => joined(tests, false)),
      true,
    );
  }

  #parsePrimary(word: string): Test {
    const { budget, disk } = this.#call.analysis;
    const next = (): string => this.#words[this.#at++] ?? "";
    if (word === "(") return budget.nested(() => this.#parseOr());
    if (word === "!" || word === "-not") {
      const test = budget.nested(() => this.#parsePrimary(next()));
      return (visit, isCertain) => {
        const result = test(visit, isCertain);
        return result === undefined ? undefined : !result;
      };
    }
    if (/^-i?(name|path|wholename)$/.test(word)) {
      const fold = (text: string): string => (word[1] === "i" ? text.toLowerCase() : text);
      const source = next();
      const pattern = new Pattern(fold(source), budget);
      const isName = word === "-name" || word === "-iname";
      return (visit) => (isKnown(source) ? pattern.matches(fold(isName ? visit.name : visit.path)) : undefined);
    }
    if (word === "-regex") {
      const source = globOf(next());
      const pattern = source === undefined ? undefined : new Pattern(source, budget);
      return (visit) => pattern?.matches(visit.path);
    }
    if (isListed(word, "-size -mtime -mmin")) {
      const amount = next();
      return (visit) => measures(word, amount, disk.stat(this.#call.resolve(visit.path)));
    }
    if (word === "-type") {
      const types = next();
      return (visit) => types.includes(visit.kind.charAt(0));
    }
    if (word === "-maxdepth" || word === "-mindepth") {
      const depth = Number(next());
      if (depth >= 0) this.#depths[word === "-maxdepth" ? "max" : "min"] = depth;
      return () => true;
    }
    if (word === "-empty") return (visit) => disk.isEmpty(this.#call.resolve(visit.path));
    if (word === "-prune") {
      return (visit, isCertain) => {
        visit.isPruned = isCertain;
        return true;
      };
    }
    if (isListed(word, RUNNERS)) {
      const words = [word];
      const hasEnded = (): boolean => words.at(-1) === ";" || (words.at(-1) === "+" && words.at(-2) === "{}");
      while (this.#at < this.#words.length && !hasEnded()) words.push(next());
      return this.#step(hasEnded() ? words : [...words, ";"]);
    }
    if (word === "-fprintf") return this.#step([word, next(), next()]);
    if (isListed(word, FILE_PRINTERS) || word === "-printf") return this.#step([word, next()]);
    if (isListed(word, "-delete -print -print0 -ls")) return this.#step([word]);
    if (isListed(word, VALUED) || word.startsWith("-newer")) next();
    else if (!isKnown(word)) this.#call.mention(word);
    return () => undefined;
  }

  #step(words: string[]): Test {
    const step: Step = { words, paths: [] };
    this.steps.push(step);
    return (visit) => {
      step.paths.push(visit.path);
      return words.at(-1) === ";" ? succeeds(this.#call, words.slice(1, -1), visit.path) : true;
    };
  }
}

/** Tests in order, up to the first that gives `decisive`: true for "or", false for "and". */
function joined(tests: Test[], decisive: boolean): Test {
  return (visit, isCertain) => {
    let result: boolean | undefined = !decisive;
    for (const test of tests) {
      const answer = test(visit, isCertain && result !== undefined);
      if (answer === decisive) return decisive;
      if (answer === undefined) result = undefined;
    }
    return result;
  };
}
