import { isWithin } from "@cuecard/files";
import type { Analysis } from "../analysis/analysis.ts";
import { COST } from "../analysis/budget.ts";
import { FileAccess } from "../analysis/file-access.ts";
import type { Origin } from "../analysis/flow.ts";
import type { Frame } from "../analysis/scope.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { Call } from "../programs/call.ts";
import { describeCall } from "../programs/describe-call.ts";
import type { Block, Expression, Statement } from "./syntax/nodes.ts";
import { isCertain, isKind, toText, toTexts, type Value } from "./values.ts";

/** An argument of a command, worked out. `-Name` has only a parameter, and `-Name:value` both. */
export interface Argument {
  parameter?: string | undefined;
  value?: Value | undefined;
  /** Whether it is a list that is written with commas. */
  isCommaList?: boolean;
}

/** The recursive parts of PowerShell, which cmdlets and methods are handed and do not import. */
export interface Interpreter {
  run(statements: Statement[], session: Session): Value[];
  evaluate(expression: Expression, session: Session): Value;
}

const CONSTANTS = new Map<string, Value>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** The variables of the environment whose values are used. They name directories and hold no secret. */
const DIRECTORY_VARIABLE = /^(HOME|USERPROFILE|TEMP|TMP|TMPDIR|APPDATA|LOCALAPPDATA)$/;

const MAX_LOCATIONS = 4;

/** The state of one PowerShell process. */
export class Session {
  readonly analysis: Analysis;
  readonly interpreter: Interpreter;
  readonly start: Frame;
  /** The directory of the process. .NET resolves paths from there, wherever `Set-Location` has gone. */
  processDirectory: string;
  /** Each directory that may be the current location, the likeliest first. */
  locations: string[];
  /** What `Pop-Location` and `cd -` go back to. */
  readonly pushed: string[][] = [];
  previous: string[];
  variables = new Map<string, Value>();
  /** The variables that outlast the function which sets them. */
  readonly shared = new Set<string>();
  readonly functions = new Map<string, Block>();
  readonly aliases = new Map<string, string>();
  /** The unknowns that are the whole text of a file. */
  readonly fileTexts = new Set<string>();
  /** Whether a program has run that may change files which it does not name, as `git switch` does. */
  hasChangedUnnamed: boolean;
  /** The keyword by which the running statements are being left, such as `break`. */
  jump: string | undefined;

  constructor(start: Frame, interpreter: Interpreter) {
    this.analysis = start.analysis;
    this.interpreter = interpreter;
    this.start = start;
    this.hasChangedUnnamed = start.analysis.effect !== "none";
    this.processDirectory = start.scope.cwd;
    this.locations = [start.scope.cwd];
    this.previous = this.locations;
  }

  get location(): string {
    return this.locations[0] ?? this.start.scope.cwd;
  }

  setLocations(locations: string[]): void {
    this.locations = [...new Set(locations)].slice(0, MAX_LOCATIONS);
    for (const location of this.locations) if (isKnown(location)) this.analysis.directories.add(location);
  }

  moveProcess(path: string): void {
    this.processDirectory = new FileAccess(this.analysis, this.processDirectory).resolve(path);
  }

  readVariable(spelled: string): Value {
    const name = normalizeName(spelled);
    const value = CONSTANTS.has(name) ? CONSTANTS.get(name) : this.variables.get(name);
    if (value !== undefined) return value;
    if (name === "pwd") return this.locations.length > 1 ? this.derive(this.locations) : this.toItem(this.location);
    if (name === "home") return this.#readEnvironment("USERPROFILE") ?? this.readVariable("env:home");
    const inherited = name.startsWith("env:") ? this.#readEnvironment(name.slice(4).toUpperCase()) : undefined;
    return (
      inherited ??
      this.analysis.unknownVariable(
        `$${name}`,
        name.replace(/^env:(.*)/, (_, key) => key.toUpperCase()),
      )
    );
  }

  setVariable(spelled: string, value: Value): void {
    if (/^(script|global|env):/.test(spelled)) this.shared.add(normalizeName(spelled));
    this.variables.set(normalizeName(spelled), value);
  }

  /** Runs `step` with `$_` set to a value. */
  withCurrent<Result>(value: Value, step: () => Result): Result {
    const earlier = this.variables.get("_") ?? null;
    this.variables.set("_", value);
    const result = step();
    this.variables.set("_", earlier);
    return result;
  }

  #readEnvironment(name: string): string | undefined {
    const inherited = this.start.scope.variables.get(name)?.[0];
    if (inherited !== undefined || !DIRECTORY_VARIABLE.test(name)) return inherited;
    return Object.entries(this.analysis.env).find(([key]) => key.toUpperCase() === name)?.[1];
  }

  /** A file or a directory by its absolute path, which stays an unknown if it holds one. */
  toItem(path: string): Value {
    return isKnown(path) ? { kind: "item", path } : path;
  }

  /** A value of which nothing is known. */
  createUnknown(): string {
    return this.analysis.unknowns.add("…");
  }

  /** An unknown value that is likely drawn from `source`, and that shows whatever files' content is in it. */
  derive(source: Value | undefined): string {
    const text = toTexts(source).join("\n");
    this.analysis.budget.spend(COST.word + text.length);
    const unknown = this.analysis.unknowns.add("…", () => text);
    return this.analysis.flow.mark(unknown, this.trace(text));
  }

  /** A value as one string. A list whose length is not known may be any one of its values. */
  toOneText(value: Value | undefined): string {
    return Array.isArray(value) && value.length > 1 && !isCertain(value) ? this.derive(value) : toText(value);
  }

  /** Whether a path is surely still as it is on the disk, after what the command has done so far. */
  isUntouched(absolute: string): boolean {
    const { writes, mentions, budget } = this.analysis;
    if (this.hasChangedUnnamed || mentions.size > 0 || !isKnown(absolute)) return false;
    budget.spend(writes.size * 50);
    return ![...writes].some((path) => isWithin(path, absolute) || isWithin(absolute, path));
  }

  /** Where the text in a value comes from. */
  trace(value: Value | undefined): Origin[] {
    return this.analysis.flow.traceUnknowns(toText(value));
  }

  /** The values, marked as ones that may not be there. */
  doubt(values: Value[]): Value[] {
    return values.map((value) =>
      isKind(value, "item") || isKind(value, "table") ? { ...value, isUncertain: true } : this.derive(value),
    );
  }

  /** Records that values are printed for the model to see. */
  show(value: Value | undefined): void {
    const { flow } = this.analysis;
    flow.screen.push(flow.mark(() => "", this.trace(value)));
  }

  /** What a program or a cmdlet runs in. */
  createFrame(cwd: string): Frame {
    const variables = new Map(this.start.scope.variables);
    for (const name of this.shared) {
      if (name.startsWith("env:")) variables.set(name.slice(4).toUpperCase(), [toText(this.variables.get(name))]);
    }
    this.analysis.budget.spend(COST.word + variables.size * 10);
    return { ...this.start, scope: { ...this.start.scope, cwd, variables }, input: this.analysis.input, output: [] };
  }

  /** Lists a finished cmdlet or method among the programs of the command. */
  recordCall(call: Call, words: string[]): void {
    const argv = [call.name, ...words];
    const shown = argv.map((word) => this.analysis.unknowns.show(word));
    this.analysis.addProgram(shown, call.effect, describeCall(call, argv));
  }

  /** Follows a call of .NET. It is listed as a program only if it may change something. */
  callMethod(name: string, args: Value[], step: (call: Call) => Value | undefined): Value {
    const call = new Call(name, this.createFrame(this.processDirectory));
    const result = step(call);
    if (call.effect !== "none") this.recordCall(call, args.map(toText));
    return result ?? null;
  }
}

function normalizeName(spelled: string): string {
  const name = spelled.replace(/^(script|global|local|private|using|variable):/, "");
  return name === "psitem" ? "_" : name;
}
