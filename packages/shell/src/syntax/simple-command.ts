import type { Assignment, Command } from "unbash";
import { COST } from "../analysis/budget.ts";
import { type Frame, type Outcome, withVariable } from "../analysis/scope.ts";
import { runProgram } from "../programs/run-program.ts";
import { runBuiltin } from "./builtins.ts";
import { runNode, runSource } from "./control-flow.ts";
import { withRedirections } from "./redirections.ts";
import { expandText, expandWord } from "./words.ts";

// Variables whose value is a command that other programs run.
const COMMAND_VARIABLE = /^(GIT_|MAN|GH_)?(PAGER|EDITOR|SEQUENCE_EDITOR|EXTERNAL_DIFF|SSH_COMMAND)$/;

export function runSimpleCommand(command: Command, frame: Frame): Outcome[] {
  frame.analysis.budget.spend(COST.command);
  const argv = command.name ? expandWord(command.name, frame) : [];
  let declared = frame;
  for (const argument of command.args) {
    if (argument.type === "Word") for (const field of expandWord(argument, frame)) argv.push(field);
    else if (argv[0] === "alias") argv.push(argument.text);
    else if (argv.includes("-n") && argument.value.type === "Word") {
      // A reference to another variable, which may be set later.
      const reference = frame.analysis.unknownVariable(`$${argument.name}`, argument.value.value);
      declared = withVariable(declared, argument.name, [reference]);
    } else declared = assign(argument, declared);
  }
  let prefixed = declared;
  for (const prefix of command.prefix) if (prefix.type === "Assignment") prefixed = assign(prefix, prefixed);

  return withRedirections(command.redirects, frame, (redirected) => {
    if (argv.length === 0) {
      // `$(< file)` prints the file.
      if (command.redirects[0]?.operator === "<") redirected.output.push(redirected.input);
      return [{ scope: prefixed.scope }];
    }
    const outcomes = runWords(argv, { ...redirected, scope: prefixed.scope });
    return prefixed === declared ? outcomes : outcomes.map((outcome) => withoutPrefix(outcome, command, declared));
  });
}

/** Runs a function, a builtin or a program. */
function runWords(argv: string[], frame: Frame): Outcome[] {
  const { scope, analysis } = frame;
  const body = scope.functions.get(argv[0] ?? "");
  if (!body) return runBuiltin(argv, frame) ?? runProgram(argv, frame);
  const outcomes = analysis.budget.nested(() => runNode(body, { ...frame, scope: { ...scope, positional: argv } }));
  // `return` is not followed, so neither the result nor an `exit` after it is certain.
  if (outcomes.length === 0) return [{ scope }];
  return outcomes.map((outcome) => ({ scope: { ...outcome.scope, positional: scope.positional } }));
}

function assign({ name, value, append, index }: Assignment, frame: Frame): Frame {
  const earlier = frame.scope.variables.get(name);
  if (value.type === "ArrayValue") {
    const elements = value.elements.flatMap((word) => expandWord(word, frame));
    return withVariable(frame, name, append ? [...(earlier ?? []), ...elements] : elements);
  }
  const text = expandText(value, frame);
  if (COMMAND_VARIABLE.test(name)) frame.analysis.budget.nested(() => runSource(text, { ...frame, output: [] }));
  if (!index) return withVariable(frame, name, [(append ? (earlier?.[0] ?? "") : "") + text]);
  const position = Number(expandText(index, frame));
  const values = earlier ?? [];
  return withVariable(frame, name, values[position] === undefined ? [...values, text] : values.with(position, text));
}

/** An assignment before a command lasts only for that command. */
function withoutPrefix(outcome: Outcome, command: Command, before: Frame): Outcome {
  const variables = new Map(outcome.scope.variables);
  for (const prefix of command.prefix) {
    if (prefix.type !== "Assignment") continue;
    const earlier = before.scope.variables.get(prefix.name);
    if (earlier) variables.set(prefix.name, earlier);
    else variables.delete(prefix.name);
  }
  return { ...outcome, scope: { ...outcome.scope, variables } };
}
