import { callMethod } from "./dotnet/methods.ts";
import { readIndex, readProperty, writeProperty } from "./dotnet/properties.ts";
import { construct } from "./dotnet/static-methods.ts";
import { applyOperator, toNumber } from "./operators.ts";
import type { Session } from "./session.ts";
import type { Expression, Statement } from "./syntax/nodes.ts";
import {
  createTable,
  createType,
  fromList,
  isCertain,
  isKind,
  isUnknown,
  toBoolean,
  toList,
  toText,
  toTexts,
  type Value,
} from "./values.ts";

const EXPRESSION_COST = 20;

/** Works out an expression, and records what the commands and methods in it do. */
export function evaluate(expression: Expression, session: Session): Value {
  const { budget } = session.analysis;
  const inner = (part: Expression): Value => evaluate(part, session);
  budget.spend(EXPRESSION_COST);
  switch (expression.type) {
    case "constant":
      return expression.value;
    case "text": {
      const parts = expression.parts.map((part) => session.toOneText(inner(part)));
      for (const part of parts) budget.spend(part.length);
      return parts.join("");
    }
    case "variable":
      return session.readVariable(expression.name);
    case "list":
      return expression.items.map(inner);
    case "group": {
      const value = budget.nested(() => evaluateGroup(expression.body, session));
      return expression.isList ? [...toList(value)] : value;
    }
    case "table":
      return createTable(
        expression.entries.map(([key, value]) => [toText(inner(key)), evaluateGroup([value], session)]),
      );
    case "block":
      return { kind: "block", block: expression.block };
    case "type":
      return createType(expression.name);
    case "cast":
      return cast(expression.name, inner(expression.operand), session);
    case "unary":
      return applyUnary(expression.operator, expression.operand, session);
    case "binary": {
      const left = inner(expression.left);
      const isDecided = toBoolean(left) === { "-and": false, "-or": true }[expression.operator];
      if (isDecided && toBoolean(left) !== undefined) return expression.operator === "-or";
      return applyOperator(expression.operator, left, inner(expression.right), session);
    }
    case "member": {
      const target = inner(expression.target);
      const name = toText(inner(expression.name));
      return expression.args
        ? callMethod(target, name, expression.args.map(inner), session)
        : readProperty(target, name, session);
    }
    case "index":
      return readIndex(inner(expression.target), inner(expression.index), session);
  }
}

function evaluateGroup(body: Statement[], session: Session): Value {
  const [only] = body.length === 1 ? body : [];
  const [stage] = only?.type === "pipeline" && only.stages.length === 1 ? only.stages : [];
  // A lone expression keeps its value, where a pipeline would unroll a list.
  if (stage && stage.source.type !== "command" && stage.redirections.length === 0)
    return evaluate(stage.source, session);
  const output = session.interpreter.run(body, session);
  return only?.type === "assignment" && only.target.type === "variable"
    ? evaluate(only.target, session)
    : fromList(output);
}

function cast(typeName: string, value: Value, session: Session): Value {
  const { name } = createType(typeName);
  if (name === "void") return null;
  if (typeName.endsWith("[]") || name === "array" || name.endsWith("list")) return [...toList(value)];
  if (name === "string") return toText(value);
  if (name === "pscustomobject" || name === "ordered" || name === "hashtable") return value;
  if (name === "fileinfo" || name === "directoryinfo") return construct(name, [value], session);
  if (/^(int\d*|long)$/.test(name) && Number.isInteger(toNumber(value))) return toNumber(value);
  if (name === "bool") return toBoolean(value) ?? session.createUnknown();
  return session.derive(value);
}

function applyUnary(operator: string, operand: Expression, session: Session): Value {
  const value = evaluate(operand, session);
  if (operator === "++" || operator === "--") {
    assign(
      operand,
      Number.isNaN(toNumber(value)) ? session.createUnknown() : toNumber(value) + Number(`${operator[0]}1`),
      session,
    );
    // Before its variable it gives the new value, and after it the old one.
    return session.createUnknown();
  }
  if (operator === "!" || operator === "-not")
    return toBoolean(value) === undefined ? session.createUnknown() : !toBoolean(value);
  if (operator === "-join") return toTexts(value).join("");
  if (operator === "-split" && !isUnknown(toText(value))) return toText(value).trim().split(/\s+/);
  return operator === "-" && typeof value === "number" ? -value : session.derive(value);
}

export function assign(target: Expression, value: Value, session: Session): void {
  switch (target.type) {
    case "variable":
      session.setVariable(target.name, value);
      break;
    case "cast":
      assign(target.operand, cast(target.name, value, session), session);
      break;
    case "list": {
      const values = toList(value);
      for (const [index, item] of target.items.entries()) {
        const share = values.slice(index, index === target.items.length - 1 ? undefined : index + 1);
        assign(item, isCertain(values) ? fromList(share) : session.derive(values), session);
      }
      break;
    }
    case "member":
      writeProperty(evaluate(target.target, session), toText(evaluate(target.name, session)), value, session);
      break;
    case "index": {
      const container = evaluate(target.target, session);
      const index = evaluate(target.index, session);
      if (isKind(container, "table")) writeProperty(container, toText(index), value, session);
      else if (Array.isArray(container) && toNumber(index) in container) container[toNumber(index)] = value;
      else if (Array.isArray(container)) container.push(session.derive(value));
    }
  }
}
