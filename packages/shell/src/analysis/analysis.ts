import { dirname } from "node:path";
import type { Action, Effect, Environment, Program, UnlistedWrites } from "@cuecard/core";
import { Budget, MAX_COMMAND_LENGTH } from "./budget.ts";
import { Disk } from "./disk.ts";
import { Flow } from "./flow.ts";
import { shortenList } from "./paths.ts";
import { isKnown, memoized, Unknowns } from "./unknowns.ts";

const MAX_UNLISTED_PATHS = 64;

export function strongerOf(one: Effect, other: Effect): Effect {
  return one === "changes" || other === "none" ? one : other;
}

/** What has been found so far about one command, and the means of finding more. */
export class Analysis {
  readonly budget = new Budget();
  readonly disk = new Disk(this.budget);
  readonly unknowns = new Unknowns(this.budget);
  readonly flow: Flow;
  /** The input of the command as a whole. */
  readonly input = memoized(() => this.unknowns.add("$(cat)"));
  readonly reads = new Set<string>();
  readonly writes = new Set<string>();
  readonly searches = new Set<string>();
  readonly deletes = new Set<string>();
  readonly trees = new Set<string>();
  readonly mentions = new Set<string>();
  /** The paths that are changed and hold an unknown, in order. */
  readonly unknownTargets: string[] = [];
  /** Every directory that the command works in; the first is where it starts. */
  readonly directories: Set<string>;
  /** Every value that each variable is given anywhere: the guess where its own value is not known. */
  readonly assigned = new Map<string, string[]>();
  readonly wrappers: string[][] = [];
  readonly command: string;
  readonly cwd: string;
  readonly env: Environment;
  readonly #unlistedWrites = new Map<string, UnlistedWrites>();
  readonly #programs = new Map<string, Program>();
  effect: Effect = "none";
  /** False once some part has failed to parse, or was too much to follow. */
  understood = true;

  constructor(command: string, cwd: string, env: Environment) {
    this.command = command;
    this.cwd = cwd;
    this.env = env;
    this.flow = new Flow(this.budget, cwd);
    this.directories = new Set([cwd]);
  }

  addProgram(argv: string[], effect: Effect, details: Partial<Program> = {}): void {
    const key = [details.cwd, ...argv, ...(details.deletes ?? []), ...(details.mayDelete ?? [])].join("\0");
    const strongest = strongerOf(this.#programs.get(key)?.effect ?? "none", effect);
    this.#programs.set(key, { argv, effect: strongest, ...details });
    this.effect = strongerOf(this.effect, effect);
  }

  /** Records places where files may be changed that are not listed one by one. */
  addUnlistedWrites({ paths, names }: UnlistedWrites): void {
    if (paths.length === 0) return;
    const key = names?.join("/") ?? "";
    const all = [...(this.#unlistedWrites.get(key)?.paths ?? []), ...paths];
    const shortened = shortenList(all, this.cwd, MAX_UNLISTED_PATHS);
    // A directory of thousands of files stands for them all.
    const isLong = shortened.length > 4 * MAX_UNLISTED_PATHS;
    const kept = isLong ? [...new Set(shortened.map((path) => dirname(path)))] : shortened;
    this.#unlistedWrites.set(key, names ? { paths: kept, names } : { paths: kept });
  }

  noteAssigned(name: string, values: string[]): void {
    const all = this.assigned.get(name) ?? [];
    this.assigned.set(name, all);
    for (const value of values) all.push(value);
  }

  /** An unknown that stands for a variable. */
  unknownVariable(source: string, name: string): string {
    const unknown = this.unknowns.add(source, () => (this.assigned.get(name) ?? []).filter(isKnown).join("\n"));
    return this.flow.mark(unknown, this.findLoaded(name));
  }

  /** The files that the shell has loaded and that set a variable. */
  findLoaded(name: string): string[] {
    if (this.flow.loaded.size === 0 || !/^\w+$/.test(name)) return [];
    const setting = new RegExp(`^\\W{0,8}(export +)?${name}=`, "m");
    return [...this.flow.loaded].filter((path) => setting.test(`${this.disk.read(path, MAX_COMMAND_LENGTH) ?? ""}`));
  }

  toAction(): Action {
    const action: Action = {
      reads: [...this.reads],
      writes: [...this.writes],
      searches: [...this.searches],
      command: this.command,
      effect: this.effect,
      programs: [...this.#programs.values()],
    };
    for (const key of ["deletes", "trees", "mentions"] as const) if (this[key].size > 0) action[key] = [...this[key]];
    if (this.#unlistedWrites.size > 0) action.unlistedWrites = [...this.#unlistedWrites.values()];
    if (this.wrappers.length > 0) action.wrappers = this.wrappers;
    if (this.writes.size > 0) action.edits = [...this.flow.edits];

    const shown = [...new Set(this.flow.traceStreams(this.flow.screen))];
    const files = shown.filter((origin) => typeof origin === "string");
    const shows = files.filter((path) => !this.searches.has(path) && !path.startsWith("/dev/"));
    const contentSearches = shown.filter((origin) => typeof origin === "object");
    // What a command that was not followed to its end does with a file is not known.
    if (this.understood && this.reads.size + shows.length > 0) action.shows = shows;
    if (contentSearches.length > 0) action.contentSearches = contentSearches;
    return action;
  }
}
