import { COST } from "../analysis/budget.ts";
import type { Argument, Session } from "./session.ts";
import type { Block } from "./syntax/nodes.ts";
import { fromList, toList, type Value } from "./values.ts";

/** Runs a block in the caller's scope, as `ForEach-Object` does. */
export function runBlock(block: Block, session: Session): Value[] {
  const output = session.analysis.budget.nested(() => session.interpreter.run(block.body, session));
  if (session.jump === "return") session.jump = undefined;
  return output;
}

/** Runs a block for one object of a pipeline. */
export function runBlockFor(block: Block, value: Value, session: Session): Value {
  const output = session.withCurrent(value, () => runBlock(block, session));
  // The rest of the objects are followed, even after a `break`.
  session.jump = undefined;
  return fromList(output);
}

/** Calls a function, a script or a script block. With `isDotted` the variables that it sets remain. */
export function callBlock(
  block: Block,
  args: Argument[],
  piped: Value[] | undefined,
  session: Session,
  isDotted = false,
): Value[] {
  const outer = session.variables;
  session.analysis.budget.spend(COST.command + outer.size * 10);
  if (!isDotted) session.variables = new Map(outer);
  bindArguments(block, args, session);
  session.setVariable("input", piped ?? null);
  session.setVariable(PIPELINE_PARAMETER, block.parameters.find((each) => each.takesPipeline)?.name ?? null);

  const output = runBlock(block, session);
  if (isDotted) return output;
  for (const name of session.shared) {
    const value = session.variables.get(name);
    if (value !== undefined) outer.set(name, value);
  }
  session.variables = outer;
  return output;
}

/** Holds the name of the running function's parameter that takes its input. No script can spell this variable. */
export const PIPELINE_PARAMETER = "}pipeline";

function bindArguments({ parameters }: Block, args: Argument[], session: Session): void {
  const bound = new Map<string, Value>();
  const positional: Value[] = [];
  for (let at = 0; at < args.length; at++) {
    const { parameter, value } = args[at] ?? {};
    const spelled = parameter?.toLowerCase();
    const match =
      spelled &&
      (parameters.find(({ name }) => name === spelled) ?? parameters.find(({ name }) => name.startsWith(spelled)));
    if (match) bound.set(match.name, value ?? (match.isSwitch ? true : (args[++at]?.value ?? null)));
    else positional.push(...(parameter ? [`-${parameter}`, ...toList(value)] : [value ?? null]));
  }
  for (const { name, isSwitch, fallback } of parameters) {
    const given = bound.get(name) ?? (isSwitch ? false : positional.shift());
    session.setVariable(name, given ?? (fallback ? session.interpreter.evaluate(fallback, session) : null));
  }
  session.setVariable("args", positional);
}
