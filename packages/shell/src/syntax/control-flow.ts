import {
  type AndOr,
  type For,
  type If,
  type ParsedScript,
  parse,
  type Select,
  type SyntaxNode,
  type While,
} from "unbash";
import { COST, MAX_COMMAND_LENGTH, OverBudget } from "../analysis/budget.ts";
import { type Frame, joinOutput, type Outcome, withVariable } from "../analysis/scope.ts";
import type { Stream } from "../analysis/unknowns.ts";
import { withRedirections } from "./redirections.ts";
import { runSimpleCommand } from "./simple-command.ts";
import { expandText, expandWord, runSubstitutionsIn } from "./words.ts";

// Every branch is followed, since any may be taken. Branches that leave the shell in different states go on apart.
const MAX_OUTCOMES = 12;
const MAX_ITERATIONS = 300;
const MAX_OPEN_SUBSTITUTIONS = 200;

/** Follows shell source. No outcome means that the shell has exited. */
export function runSource(source: string, frame: Frame): Outcome[] {
  if (source.length > MAX_COMMAND_LENGTH) throw new OverBudget("The command is too long.");
  if (opensTooMany(source)) throw new OverBudget("The command nests too deep.");
  frame.analysis.budget.spend(source.length * 2);
  return runScript(parse(source), frame);
}

/** A rough count that spares the parser, which takes seconds over thousands of open substitutions. */
function opensTooMany(source: string): boolean {
  let open = 0;
  for (const [mark] of source.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    open = mark.length === 2 ? open + 1 : Math.max(0, open - 1);
    if (open > MAX_OPEN_SUBSTITUTIONS) return true;
  }
  return false;
}

export function runScript(script: ParsedScript | undefined, frame: Frame): Outcome[] {
  // The shell runs the lines before a syntax error, so what did parse is followed all the same.
  if (!script || script.errors?.length) frame.analysis.understood = false;
  return runInOrder(script?.commands ?? [], frame);
}

export function runNode(node: SyntaxNode, frame: Frame): Outcome[] {
  const { scope, analysis } = frame;
  analysis.budget.spend(COST.word);
  switch (node.type) {
    case "Statement": {
      const outcomes = runNode(node.command, frame);
      return node.background ? [{ scope }] : outcomes;
    }
    case "CompoundList":
      return runInOrder(node.commands, frame);
    case "Command":
      return runSimpleCommand(node, frame);
    case "AndOr":
      return runAndOr(node, frame);
    case "Pipeline": {
      const [only, ...rest] = node.commands;
      if (only && rest.length === 0) return runNode(only, frame).map((outcome) => ({ scope: outcome.scope }));
      runPipeline(node.commands, frame);
      return [{ scope }];
    }
    case "Redirected":
      return withRedirections(node.redirects, frame, (inner) => runNode(node.command, inner));
    case "Function":
      analysis.budget.spend(scope.functions.size * 10);
      return [{ scope: { ...scope, functions: new Map(scope.functions).set(node.name.value, node.body) } }];
    default:
      return analysis.budget.nested(() => runCompound(node, frame));
  }
}

function runCompound(node: SyntaxNode, frame: Frame): Outcome[] {
  const unchanged = [{ scope: frame.scope }];
  switch (node.type) {
    case "BraceGroup":
      return runNode(node.body, frame);
    case "Subshell":
    case "Coproc":
      runNode(node.body, frame);
      return unchanged;
    case "If":
      return runIf(node, frame);
    case "For":
    case "Select":
      return runFor(node, frame);
    case "While":
      return runWhile(node, frame);
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutionsIn(part, frame);
      return distinct([...unchanged, ...runNode(node.body, frame)]);
    case "Case":
      for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) expandText(word, frame);
      return distinct([...unchanged, ...node.items.flatMap((item) => runNode(item.body, frame))]);
    default:
      runSubstitutionsIn(node, frame);
      return unchanged;
  }
}

function runInOrder(nodes: readonly SyntaxNode[], frame: Frame): Outcome[] {
  let outcomes: Outcome[] = [{ scope: frame.scope }];
  for (const node of nodes) outcomes = after(outcomes, frame, (next) => runNode(node, next));
  return outcomes;
}

function runPipeline(commands: readonly SyntaxNode[], frame: Frame): void {
  let { input } = frame;
  for (const [index, command] of commands.entries()) {
    const output: Stream[] = index === commands.length - 1 ? frame.output : [];
    runNode(command, { ...frame, input, output });
    input = joinOutput(frame.analysis, output);
  }
}

function runAndOr(node: AndOr, frame: Frame): Outcome[] {
  let outcomes: Outcome[] = [{ scope: frame.scope, succeeded: true }];
  for (const [index, command] of node.commands.entries()) {
    const needed = node.operators[index - 1] !== "||";
    const skipped = where(outcomes, !needed);
    outcomes = distinct([...after(where(outcomes, needed), frame, (next) => runNode(command, next)), ...skipped]);
  }
  return outcomes;
}

function runIf(node: If, frame: Frame): Outcome[] {
  const ended: Outcome[] = [];
  let untaken: Outcome[] = [{ scope: frame.scope }];
  for (const branch of [node, ...node.elif]) {
    const tested = after(untaken, frame, (next) => runNode(branch.clause, next));
    ended.push(...after(where(tested, true), frame, (next) => runNode(branch.then, next)));
    untaken = where(tested, false);
  }
  const otherwise = (next: Frame): Outcome[] => (node.else ? runNode(node.else, next) : [{ scope: next.scope }]);
  return distinct([...ended, ...after(untaken, frame, otherwise)]);
}

function runFor(node: For | Select, frame: Frame): Outcome[] {
  const listed = node.wordlist?.flatMap((word) => expandWord(word, frame)) ?? frame.scope.positional?.slice(1);
  return repeat(listed ?? [], frame, (item, next) => runNode(node.body, withVariable(next, node.name.value, [item])));
}

function runWhile(node: While, frame: Frame): Outcome[] {
  const pass = (next: Frame): Outcome[] => runInOrder([node.clause, node.body], next);
  let test = node.clause.commands[0]?.command;
  if (test?.type === "AndOr") test = test.commands[0];
  // A second pass sees what the first one set.
  if (test?.type !== "Command" || test.name?.value !== "read") return repeat(["", ""], frame, (_, next) => pass(next));
  const lines = frame
    .input()
    .split(/[\n\0]/)
    .filter(Boolean);
  return repeat(lines, frame, (line, next) => pass({ ...next, input: () => line }));
}

/** Runs a loop's body for each item. One unknown stands for the rest of a long list, and for an empty one. */
function repeat(items: string[], frame: Frame, body: (item: string, frame: Frame) => Outcome[]): Outcome[] {
  const followed = items.slice(0, MAX_ITERATIONS);
  if (items.length === 0 || items.length > MAX_ITERATIONS) {
    followed.push(frame.analysis.unknowns.add("…", () => items.slice(MAX_ITERATIONS).join("\n")));
  }
  let outcomes: Outcome[] = [{ scope: frame.scope }];
  for (const item of followed) {
    // A body that always exits may still have been left by `break` or `continue`.
    const ended = after(outcomes, frame, (next) => body(item, next));
    if (ended.length > 0) outcomes = ended;
  }
  return outcomes.map(({ scope }) => ({ scope }));
}

function after(outcomes: Outcome[], frame: Frame, step: (frame: Frame) => Outcome[]): Outcome[] {
  const scopes = new Set(outcomes.map((outcome) => outcome.scope));
  return distinct([...scopes].flatMap((scope) => step({ ...frame, scope })));
}

/** The outcomes that may have had this result, now taken to have had it. */
function where(outcomes: Outcome[], succeeded: boolean): Outcome[] {
  return outcomes.filter((outcome) => outcome.succeeded !== !succeeded).map(({ scope }) => ({ scope, succeeded }));
}

function distinct(outcomes: Outcome[]): Outcome[] {
  if (outcomes.length < 2) return outcomes;
  const merged = new Map<Outcome["scope"], Outcome>();
  for (const outcome of outcomes) {
    const differs = merged.has(outcome.scope) && merged.get(outcome.scope)?.succeeded !== outcome.succeeded;
    merged.set(outcome.scope, differs ? { scope: outcome.scope } : outcome);
  }
  const all = [...merged.values()];
  return all.length > MAX_OUTCOMES ? [...all.slice(0, MAX_OUTCOMES / 2), ...all.slice(-MAX_OUTCOMES / 2)] : all;
}
