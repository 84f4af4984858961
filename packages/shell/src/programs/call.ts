import { COST } from "../analysis/budget.ts";
import { FileAccess } from "../analysis/file-access.ts";
import type { Origin } from "../analysis/flow.ts";
import { type Frame, type Scope, withVariable } from "../analysis/scope.ts";
import { isKnown, memoized, type Stream } from "../analysis/unknowns.ts";
import type { Language } from "../languages/tokens.ts";

const MAX_INPUT_WORDS = 2000;

/** One run of a program: its arguments and input, and the place to record what it does. */
export class Call extends FileAccess {
  /** The program's name, without its directory. */
  readonly name: string;
  /** Whether it has run another command, which then stands for it in `programs`. */
  isWrapper = false;
  /** Whether a program that may print lines of its files prints none, as under `grep -q`. */
  isQuiet = false;
  /** The code that an interpreter is given in the command itself. */
  inlineCode: string | undefined;
  #frame: Frame;
  #prints = false;
  readonly #readPaths: string[] = [];

  constructor(name: string, frame: Frame) {
    super(frame.analysis, frame.scope.cwd);
    this.name = name;
    this.#frame = frame;
  }

  get input(): Stream {
    return this.#frame.input;
  }

  /** Whether a pipe or a redirection feeds it. */
  get isPiped(): boolean {
    return this.input !== this.analysis.input;
  }

  /** The absolute paths that it reads. */
  get readPaths(): string[] {
    return this.#readPaths.map((path) => this.resolve(path));
  }

  override read(path: string): void {
    this.#readPaths.push(path);
    super.read(path);
  }

  /** Moves into a directory, as `git -C` does. */
  enter(directory: string | undefined): void {
    if (directory) this.cwd = this.resolve(directory);
  }

  variable(name: string): string | undefined {
    return this.#frame.scope.variables.get(name)?.[0];
  }

  setVariable(name: string, value: string): void {
    this.#frame = withVariable(this.#frame, name, [value]);
  }

  /** The text of the named files, or of the input where there are none. */
  textOf(paths: string[]): string {
    const isInput = (path: string): boolean => path === "-" || path === "/dev/stdin";
    return (paths.length > 0 ? paths : ["-"])
      .map((path) => (isInput(path) ? this.input() : this.contentOf(path)))
      .join("");
  }

  /** The text of a script that is the input, or that this command wrote. One already on disk is not followed. */
  scriptAt(path: string): string | undefined {
    if (path === "-" || path === "/dev/stdin") return this.input();
    const made = this.analysis.disk.madeFiles.get(this.resolve(path));
    this.read(path);
    return made?.();
  }

  /** Mentions the words of `text` that the command itself spells out, and not those that a listing adds. */
  mentionSpelledOut(text: string): void {
    const { command, budget } = this.analysis;
    const words = [...new Set(text.split(/[\s\0]+/))].filter(isKnown).slice(0, MAX_INPUT_WORDS);
    budget.spend((words.length * command.length) / 100);
    this.mention(words.filter((word) => command.includes(word)).join("\n"));
  }

  /** Says what the program prints. Without this it is unknown. */
  print(stream: Stream): void {
    this.#prints = true;
    this.#frame.output.push(memoized(stream));
  }

  /** Says where some of what the program prints comes from. */
  show(origins: Origin[]): void {
    if (origins.length > 0) this.#frame.output.push(this.analysis.flow.mark(() => "", origins));
  }

  printLines(lines: () => string[]): void {
    this.print(() =>
      lines()
        .map((line) => `${line}\n`)
        .join(""),
    );
  }

  /** Unless it has said what it prints, guesses that this is drawn from its arguments, input and files. */
  finish(args: string[]): void {
    if (this.#prints) return;
    const guess = (): string => {
      const named = new Set(this.#readPaths.filter((path) => !this.isDirectory(path)));
      return [...args.filter((arg) => !named.has(arg)), this.textOf([...named])].join("\n");
    };
    this.print(() => `${this.analysis.unknowns.add(`$(${this.name})`, guess)}\n`);
  }

  /** Runs another program. */
  run(argv: string[], cwd = this.cwd): void {
    this.analysis.budget.spend(COST.command);
    if (argv.length > 0) this.#runInner({ cwd }, (frame) => frame.runner.runProgram(argv, frame));
  }

  /** Runs shell source in a new shell. */
  runShell(source: string, positional: string[] = ["sh"]): void {
    this.#runInner({ cwd: this.cwd, positional }, (frame) => frame.runner.runBash(source, frame));
  }

  /** Runs PowerShell source in a new process. */
  runPowerShell(source: string, args: string[] = []): void {
    const positional = ["pwsh", ...args];
    this.#runInner({ cwd: this.cwd, positional }, (frame) => frame.runner.runPowerShell(source, frame));
  }

  /** Follows the code that this interpreter is given in the command itself. */
  followOneLiner(source: string, language: Language, args: string[]): void {
    this.inlineCode = source;
    this.#frame.runner.followOneLiner(this, source, language, args);
  }

  #runInner(changes: Partial<Scope>, run: (frame: Frame) => void): void {
    this.isWrapper = true;
    this.#prints = true;
    this.analysis.budget.nested(() => run({ ...this.#frame, scope: { ...this.#frame.scope, ...changes } }));
  }
}
