import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import type { Frame } from "../analysis/scope.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { Pattern } from "../patterns/pattern.ts";
import { expandPattern, expandText } from "./words.ts";

/** A parameter's values; undefined if it is unknown. Only `$@` and a whole array have other than one. */
export function lookUp(name: string, { scope }: Frame, index = "0"): string[] | undefined {
  if (name === "PWD") return [scope.cwd];
  if (name === "@") return scope.positional?.slice(1);
  if (name === "*") return scope.positional && [scope.positional.slice(1).join(" ")];
  if (/^\d+$/.test(name)) return scope.positional && [scope.positional[Number(name)] ?? ""];
  const values = scope.variables.get(name);
  if (!values || index === "@" || index === "*") return values;
  return /^-?\d+$/.test(index) ? [values.at(Number(index)) ?? ""] : undefined;
}

/** The values of `${…}`. */
export function expandParameter(part: ParameterExpansionPart, frame: Frame): string[] {
  const { unknowns, flow } = frame.analysis;
  const { operation, prefix } = part;
  const name = prefix === "!" ? (lookUp(part.parameter, frame)?.[0] ?? "") : part.parameter;
  const values = lookUp(name, frame, part.index && expandText(part.index, frame));
  const related = (more = ""): string[] => {
    const sources = values ?? frame.scope.variables.get(name) ?? [frame.analysis.unknownVariable("", name)];
    const unknown = unknowns.add(part.text, () => [...sources, more].join("\n"));
    // `${KEY:+set}` tells only whether there is a value.
    const hidesValue = operation?.type === "Default" && operation.operator.endsWith("+");
    return [flow.mark(unknown, hidesValue ? [] : flow.traceText(sources.join("")))];
  };

  if (prefix === "#") return [unknowns.add(part.text)];
  if (!operation) return values ?? related();
  if (operation.type === "Default") {
    const operand = expandText(operation.operand, frame);
    if (operation.operator.endsWith("=")) frame.analysis.noteAssigned(name, [operand]);
    if (operation.operator.endsWith("?")) return values ?? related();
    if (!values?.every(isKnown)) return related(operand);
    const isSet = values.join("") !== "" || (values.length > 0 && !operation.operator.startsWith(":"));
    if (operation.operator.endsWith("+")) return [isSet ? operand : ""];
    return isSet ? values : [operand];
  }
  const change = changeOf(operation, frame);
  const isList = name === "@" || part.index?.text === "@";
  return change && values?.every(isKnown) && !(isList && operation.type === "Slice") ? values.map(change) : related();
}

function changeOf(operation: ParameterOperation, frame: Frame): ((value: string) => string) | undefined {
  const patternOf = (word: Word): Pattern | undefined => {
    const source = expandPattern(word, frame);
    return isKnown(source) ? new Pattern(source, frame.analysis.budget) : undefined;
  };
  switch (operation.type) {
    case "Remove": {
      const pattern = patternOf(operation.operand);
      return pattern && ((value) => removeEnd(value, pattern, operation.operator));
    }
    case "Replace": {
      const [pattern, replacement] = [patternOf(operation.pattern), expandText(operation.replacement, frame)];
      return (
        pattern &&
        ((value) => {
          frame.analysis.budget.spend(value.length * replacement.length);
          return replace(value, pattern, replacement, operation.operator);
        })
      );
    }
    case "Slice": {
      const offset = Number(expandText(operation.offset, frame));
      const length = operation.length ? Number(expandText(operation.length, frame)) : Number.POSITIVE_INFINITY;
      return Number.isNaN(offset + length) ? undefined : (value) => value.slice(offset).slice(0, length);
    }
    case "CaseModification": {
      const letters = operation.operator.length === 2 ? /.+/s : /./;
      const isUpper = operation.operator.startsWith("^");
      return (value) => value.replace(letters, (text) => (isUpper ? text.toUpperCase() : text.toLowerCase()));
    }
    default:
      if ("operand" in operation && operation.operand) expandText(operation.operand, frame);
      return undefined;
  }
}

function removeEnd(value: string, pattern: Pattern, operator: string): string {
  const isLongest = operator.length === 2;
  if (operator.startsWith("#")) return value.slice(pattern.endsFrom(value, 0).at(isLongest ? -1 : 0));
  for (let step = 0; step <= value.length; step++) {
    const start = isLongest ? step : value.length - step;
    if (pattern.endsFrom(value, start).at(-1) === value.length) return value.slice(0, start);
  }
  return value;
}

function replace(value: string, pattern: Pattern, replacement: string, operator: string): string {
  let result = "";
  for (let at = 0; at <= value.length; ) {
    const end = pattern.endsFrom(value, at).at(-1) ?? -1;
    const fits = operator === "/#" ? at === 0 && end >= 0 : operator === "/%" ? end === value.length : end > at;
    if (fits && operator !== "//") return result + replacement + value.slice(end);
    result += fits ? replacement : value.charAt(at);
    at = fits ? end : at + 1;
  }
  return result;
}
