import type { Environment } from "@cuecard/core";
import type { SyntaxNode } from "unbash";
import type { Language } from "../languages/tokens.ts";
import type { Call } from "../programs/call.ts";
import type { Analysis } from "./analysis.ts";
import type { Stream } from "./unknowns.ts";

/** The shell's own state at one point on one path through the command. It is never changed, only replaced. */
export interface Scope {
  readonly cwd: string;
  /** The directories that `popd` returns to. */
  readonly pushed: readonly string[];
  /** Every variable is an array. One that is absent comes from the environment, and is unknown. */
  readonly variables: ReadonlyMap<string, string[]>;
  readonly functions: ReadonlyMap<string, SyntaxNode>;
  /** `$0`, `$1` and so on; undefined where they are unknown. */
  readonly positional: string[] | undefined;
  readonly globsHidden: boolean;
}

/** One way that a piece of the command can end. `succeeded` is left out where it cannot be told. */
export interface Outcome {
  scope: Scope;
  succeeded?: boolean | undefined;
}

/**
 * The ways to start another command. A shell runs programs and a program may run a shell, so the programs are handed
 * these and do not import them.
 */
export interface Runner {
  runProgram(argv: string[], frame: Frame): void;
  runBash(source: string, frame: Frame): Outcome[];
  runPowerShell(source: string, frame: Frame): void;
  followOneLiner(call: Call, source: string, language: Language, args: string[]): void;
}

/** Everything that a piece of the command runs in. */
export interface Frame {
  readonly analysis: Analysis;
  readonly runner: Runner;
  readonly scope: Scope;
  readonly input: Stream;
  /** What is printed is appended here. */
  readonly output: Stream[];
}

export function initialScope(cwd: string, env: Environment): Scope {
  const variables = new Map([["TMPDIR", [env.TMPDIR || env.TEMP || "/tmp"]]]);
  if (env.HOME) variables.set("HOME", [env.HOME]);
  return { cwd, pushed: [], variables, functions: new Map(), positional: undefined, globsHidden: false };
}

export function withVariable(frame: Frame, name: string, values: string[]): Frame {
  const { scope, analysis } = frame;
  analysis.budget.spend(scope.variables.size * 10 + values.length * 10);
  analysis.noteAssigned(name, values);
  return { ...frame, scope: { ...scope, variables: new Map(scope.variables).set(name, values) } };
}

/** The text of everything that was printed, worked out when it is first needed. */
export function joinOutput(analysis: Analysis, output: Stream[]): Stream {
  let text: string | undefined;
  const joined = (): string => {
    text ??= output.map((stream) => stream()).join("");
    analysis.budget.spend(text.length);
    return text;
  };
  return analysis.flow.mark(joined, analysis.flow.traceStreams(output));
}
