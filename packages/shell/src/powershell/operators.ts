import { isKnown } from "../analysis/unknowns.ts";
import { Options } from "../programs/options.ts";
import { roughTest } from "../programs/search-patterns.ts";
import { compileRegExp, createWildcardTest } from "./matching.ts";
import type { Session } from "./session.ts";
import { parseNumber } from "./syntax/expression-parser.ts";
import {
  createTable,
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

const MAX_RANGE = 1000;

export const COMPARISON: RegExp = /^-([ci]?)(not)?(eq|ne|[gl][te]|like|match|contains|in)$/;

/** The value of a binary operator, which is in lower case. */
export function applyOperator(operator: string, left: Value, right: Value, session: Session): Value {
  const result = COMPARISON.test(operator)
    ? compare(operator, left, right, session)
    : combine(operator, left, right, session);
  session.analysis.budget.spend(typeof result === "string" || Array.isArray(result) ? result.length * 3 : 10);
  return result ?? session.createUnknown();
}

function combine(operator: string, left: Value, right: Value, session: Session): Value | undefined {
  switch (operator.replace(/^-[ci](?=replace|split)/, "-")) {
    case "-and":
    case "-or": {
      const sides = [toBoolean(left), toBoolean(right)];
      const decisive = operator === "-or";
      if (sides.includes(decisive)) return decisive;
      return sides.includes(undefined) ? undefined : !decisive;
    }
    case "??":
      return isUnknown(left) ? session.derive([left, right]) : (left ?? right);
    case "-as":
      return left;
    case "-join":
      return toTexts(left).join(toText(right));
    case "-f":
      return formatText(toText(left), toList(right), session);
    case "-replace": {
      const [pattern, replacement] = toList(right);
      const flags = operator.startsWith("-c") ? "g" : "gi";
      return fromList(toTexts(left).map((text) => replace(text, toText(pattern), flags, replacement, session)));
    }
    case "-split":
      return toTexts(left).flatMap((text) => split(text, toList(right), session));
    case "+":
      return add(left, right);
    default:
      return calculate(operator, toNumber(left), toNumber(right), session);
  }
}

function add(left: Value, right: Value): Value | undefined {
  if (left === null) return right;
  if (Array.isArray(left)) return [...left, ...toList(right)];
  if (isKind(left, "table") && isKind(right, "table")) {
    return createTable([...left.entries.values(), ...right.entries.values()]);
  }
  if (typeof left !== "number") return toText(left) + toText(right);
  return Number.isNaN(toNumber(right)) ? undefined : left + toNumber(right);
}

function calculate(operator: string, left: number, right: number, session: Session): Value | undefined {
  if (Number.isNaN(left + right)) return undefined;
  if (operator !== "..")
    return { "-": left - right, "*": left * right, "/": left / right, "%": left % right }[operator];
  const length = Math.abs(right - left) + 1;
  const step = Math.sign(right - left);
  const numbers = Array.from({ length: Math.min(length, MAX_RANGE) }, (_, index) => left + index * step);
  return length > MAX_RANGE ? [...numbers, session.createUnknown()] : numbers;
}

/** NaN where the value is no number, or is not known. */
export function toNumber(value: Value | undefined): number {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^-?\d+(\.\d+)?([kmgtp]b)?$/i.test(value) ? parseNumber(value) : Number.NaN;
}

/** What `-f` gives. */
export function formatText(format: string, values: Value[], session: Session): string {
  return format.replace(/\{(\d+)([,:][^{}]{0,40})?\}/g, (_, index: string, style?: string) => {
    const value = values[Number(index)];
    const text = style ? session.derive(value) : toText(value);
    session.analysis.budget.spend(text.length);
    return text;
  });
}

function replace(text: string, pattern: string, flags: string, by: Value | undefined, session: Session): string {
  const expression = compileRegExp(pattern, flags, text, session.analysis.budget);
  if (!expression || isKind(by, "block")) return session.derive([text, by ?? null]);
  session.analysis.budget.spend(text.length * toText(by).length);
  return text.replace(expression, toText(by).replace(/\$\{(\d)\}/g, "$$0$1"));
}

function split(text: string, [pattern, limit]: Value[], session: Session): string[] {
  const expression = compileRegExp(toText(pattern), "i", text, session.analysis.budget);
  return expression && limit === undefined
    ? text.split(expression).filter((part) => part !== undefined)
    : [session.derive(text)];
}

function compare(operator: string, left: Value, right: Value, session: Session): Value | undefined {
  const [, letterCase, not, name = ""] = COMPARISON.exec(operator) ?? [];
  const isNegated = not !== undefined || name === "ne";
  const test = (value: Value, other: Value, relation: string): boolean | undefined =>
    relate(relation, value, other, letterCase === "c", session);
  const negate = (result: boolean | undefined): boolean | undefined =>
    result === undefined ? undefined : result !== isNegated;

  if (name === "contains" || name === "in") {
    const [list, member] = name === "in" ? [toList(right), left] : [toList(left), right];
    const results = list.map((value) => test(value, member, "eq"));
    if (results.includes(true) && isCertain(list)) return negate(true);
    return results.every((result) => result === false) ? negate(false) : undefined;
  }

  const passes = (value: Value): boolean | undefined => negate(test(value, right, name === "ne" ? "eq" : name));
  // With a list on its left, an operator keeps the values that pass. An unknown may be such a list.
  if (Array.isArray(left)) return filterValues(left, passes, session);
  return passes(left) ?? session.derive(left);
}

/** The values that may pass a test. */
export function filterValues(
  values: Value[],
  passes: (value: Value) => boolean | undefined,
  session: Session,
): Value[] {
  return values.flatMap((value) => {
    const result = passes(value);
    if (result === undefined) return session.doubt([value]);
    return result ? [value] : [];
  });
}

function relate(relation: string, left: Value, right: Value, isExact: boolean, session: Session): boolean | undefined {
  const { budget } = session.analysis;
  const [text, other] = [toText(left), toText(right)];
  budget.spend(20 + text.length + other.length);
  if (relation === "match") return match(text, other, isExact, session);
  if (!isKnown(text + other)) return undefined;
  if (relation === "like") {
    const isLike = createWildcardTest([other], budget)(text);
    return isLike && isExact ? undefined : isLike;
  }
  if (typeof left === "boolean" && relation === "eq") return left === toBoolean(right);
  if (left === null || right === null)
    return relation === "eq" && isCertain([left, right]) ? left === right : undefined;
  if (relation === "eq" && typeof left !== "number")
    return isExact ? text === other : text.toLowerCase() === other.toLowerCase();

  const difference = typeof left === "number" ? left - toNumber(right) : Number.NaN;
  if (Number.isNaN(difference)) return undefined;
  return { eq: difference === 0, gt: difference > 0, ge: difference >= 0, lt: difference < 0, le: difference <= 0 }[
    relation
  ];
}

function match(text: string, pattern: string, isExact: boolean, session: Session): boolean | undefined {
  const expression = compileRegExp(pattern, isExact ? "" : "i", text, session.analysis.budget);
  if (!expression) {
    session.setVariable("matches", session.derive(text));
    return lacksText(text, pattern, ["-i"], session) ? false : undefined;
  }
  const groups = expression.exec(text);
  if (groups)
    session.setVariable(
      "matches",
      Array.from(groups, (group) => group ?? null),
    );
  return groups !== null;
}

/** Whether a value is the text of a file in which a search surely finds nothing. `flags` are those of grep. */
export function lacksText(value: string, pattern: string, flags: string[], session: Session): boolean {
  if (!session.fileTexts.has(value)) return false;
  const { budget, unknowns } = session.analysis;
  const text = unknowns.reveal(value);
  // A file that is too large is read as empty, and one with NULs may be in an encoding that was not recognised.
  if (text === "" || text.includes("\0")) return false;
  return roughTest([pattern], new Options(flags), false, budget)?.(text) === false;
}
