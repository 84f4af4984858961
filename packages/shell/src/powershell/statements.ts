import { COST } from "../analysis/budget.ts";
import { PIPELINE_PARAMETER } from "./blocks.ts";
import { limitItems, runEither } from "./branches.ts";
import { assign, evaluate } from "./expressions.ts";
import { applyOperator } from "./operators.ts";
import { runPipeline } from "./pipelines.ts";
import type { Session } from "./session.ts";
import type { Statement } from "./syntax/nodes.ts";
import { isCertain, toBoolean, toList, type Value } from "./values.ts";

const MAX_PASSES = 100;

type Node<Type extends Statement["type"]> = Extract<Statement, { type: Type }>;

/** Follows statements, and returns their output. A condition rules a branch out only where its value is known. */
export function runStatements(statements: Statement[], session: Session): Value[] {
  const output: Value[] = [];
  for (const statement of statements) {
    if (session.jump) break;
    const values = runStatement(statement, session);
    session.analysis.budget.spend(COST.word + values.length * 5);
    for (const value of values) output.push(value);
  }
  return output;
}

function runStatement(statement: Statement, session: Session): Value[] {
  const run = (body: Statement[]): Value[] => session.analysis.budget.nested(() => runStatements(body, session));
  switch (statement.type) {
    case "pipeline":
      return runPipeline(statement.stages, session);
    case "assignment":
      runAssignment(statement, session);
      return [];
    case "sequence":
      return run(statement.body);
    case "fallback":
      return runEither(session, () => run(statement.body));
    case "if": {
      const isMet = toBoolean(evaluate(statement.condition, session));
      if (isMet !== undefined) return run(isMet ? statement.body : statement.otherwise);
      return runEither(
        session,
        () => run(statement.body),
        () => run(statement.otherwise),
      );
    }
    case "while":
      return runWhile(statement, session);
    case "foreach":
      return runForeach(statement, session);
    case "process":
      return runProcess(statement, session);
    case "function":
      session.functions.set(statement.name, statement.block);
      return [];
    case "jump": {
      const output = run(statement.body);
      // What follows `exit` or `throw` is followed all the same, since something may catch it.
      if (statement.keyword !== "exit" && statement.keyword !== "throw") session.jump = statement.keyword;
      return output;
    }
    case "parameters":
      return [];
  }
}

function runAssignment({ target, operator, value }: Node<"assignment">, session: Session): void {
  const right = evaluate({ type: "group", body: [value], isList: false }, session);
  assign(target, operator ? applyOperator(operator, evaluate(target, session), right, session) : right, session);
}

/** Follows one pass of a loop, and returns whether the loop goes on. */
function runPass(body: Statement[], output: Value[], session: Session): boolean {
  for (const value of session.analysis.budget.nested(() => runStatements(body, session))) output.push(value);
  const { jump } = session;
  if (jump !== "return") session.jump = undefined;
  return jump === undefined || jump === "continue";
}

function runForeach({ variable, items, body }: Node<"foreach">, session: Session): Value[] {
  const output: Value[] = [];
  const values = limitItems(toList(evaluate(items, session)), session);
  const earlier = session.readVariable("_");
  const isOrdered = isCertain(values);
  for (const value of values) {
    session.setVariable(variable, value);
    const goesOn = runPass(body, output, session);
    // Where the order is not known, leaving the loop says nothing of the other items.
    if (!isOrdered) session.jump = undefined;
    else if (!goesOn) break;
  }
  session.setVariable("_", earlier);
  return output;
}

function runWhile({ condition, body, step }: Node<"while">, session: Session): Value[] {
  const output: Value[] = [];
  for (let count = 0; count < MAX_PASSES; count++) {
    const isMet = toBoolean(evaluate(condition, session));
    if (isMet === undefined) break;
    if (!isMet || !runPass(body, output, session)) return output;
    runStatements(step, session);
  }
  // The first of these makes what the loop changes unknown, so that the second stands for every later pass.
  const pass = (): Value[] => {
    const printed: Value[] = [];
    if (runPass(body, printed, session)) runStatements(step, session);
    return printed;
  };
  return [...output, ...runEither(session, pass), ...runEither(session, pass)];
}

function runProcess({ body }: Node<"process">, session: Session): Value[] {
  const input = session.readVariable("input");
  const parameter = session.variables.get(PIPELINE_PARAMETER);
  return limitItems(input === null ? [null] : toList(input), session).flatMap((value) => {
    if (typeof parameter === "string" && input !== null) session.setVariable(parameter, value);
    const output = session.withCurrent(value, () => runStatements(body, session));
    session.jump = undefined;
    return output;
  });
}
