import type { Budget } from "../analysis/budget.ts";
import { isKnown } from "../analysis/unknowns.ts";
import type { Options } from "./options.ts";

// A user's regular expression is never run as one unless it cannot backtrack.

export type TextTest = (text: string) => boolean;

const TOKEN = /\\.|\[\^?\]?(?:\[:\w+:\]|[^\]]){0,200}\]|\{[\d,]{1,20}\}|\(\?:?|./gs;

/** Whether a text holds a match of one of a search's patterns; undefined if they are not that simple. */
export function exactTest(patterns: string[], options: Options, budget: Budget): TextTest | undefined {
  if (patterns.length === 0 || !patterns.every(isKnown)) return undefined;
  if (options.has("-F --fixed-strings") || patterns.every((pattern) => /^[\w\s/=:@"'-]*$/.test(pattern))) {
    return anyOf(patterns, options, budget, (pattern) => (text) => text.includes(pattern));
  }
  if (!patterns.every((pattern) => /^\^?([\w /=:@.-]|\\\.)*\$?$/.test(pattern))) return undefined;
  return anyOf(patterns, options, budget, (pattern) => {
    const expression = new RegExp(pattern, "m");
    return (text) => expression.test(text);
  });
}

/**
 * Whether a text may hold a match: it has the plain text that every match needs. Undefined where a pattern needs none.
 * `isBasic` is grep's default syntax, in which `|` is plain and `\|` is a choice.
 */
export function roughTest(
  patterns: string[],
  options: Options,
  isBasic: boolean,
  budget: Budget,
): TextTest | undefined {
  if (patterns.length === 0 || !patterns.every((pattern) => isKnown(pattern) && pattern.length < 1000))
    return undefined;
  const extended = isBasic ? patterns.map(toExtended) : patterns;
  if (extended.some(changesMeaning)) return undefined;
  const test = anyOf(extended, options, budget, (pattern) => choiceOf(pattern.match(TOKEN) ?? [], budget));
  return test("") ? undefined : test;
}

const CHARACTER_CLASSES: Record<string, string> = {
  alpha: "A-Za-z",
  alnum: "A-Za-z0-9",
  digit: "0-9",
  lower: "a-z",
  upper: "A-Z",
  space: "\\s",
  blank: " \\t",
  xdigit: "0-9A-Fa-f",
};

/** A search's patterns as the source of one JavaScript expression; undefined where any line may match. */
export function translatePatterns(patterns: string[], options: Options, isBasic: boolean): string | undefined {
  if (patterns.length === 0 || !patterns.every(isKnown) || options.has("-v --invert-match -f --file")) return undefined;
  const translate = (pattern: string): string => {
    if (options.has("-F --fixed-strings")) return pattern.replace(/[^\w\s]/g, "\\$&");
    return (isBasic ? toExtended(pattern) : pattern)
      .replace(/\[:(\w+):\]/g, (_, name: string) => CHARACTER_CLASSES[name] ?? "\\s\\S")
      .replace(/\\./g, (escaped) => (escaped === "\\<" || escaped === "\\>" ? "\\b" : escaped));
  };
  const source = patterns.map(translate).join("|").replaceAll("\n", "|");
  // These escapes mean something else in JavaScript.
  if (/\\[AzZKQhpPx]/.test(source)) return undefined;
  return options.has("-w --word-regexp") ? `(?<!\\w)(?:${source})(?!\\w)` : source;
}

function toExtended(basic: string): string {
  return basic.replace(/\\?[|(){}+?]|\\./g, (token) => {
    if (token.length === 1) return `\\${token}`;
    return /[|(){}+?]$/.test(token) ? token.slice(1) : token;
  });
}

/** Flags, look-arounds, escapes such as `\x41` and a `\]` in a set change what the text after them means. */
function changesMeaning(pattern: string): boolean {
  const unescaped = pattern.replace(/\\[^\w\]]/g, "");
  return /\(\?(?!:)|\\[^\WbBwWsSdD_]|\n|\[[^\]]*\\\]/.test(unescaped);
}

function anyOf(patterns: string[], options: Options, budget: Budget, compile: (pattern: string) => TextTest): TextTest {
  const ignoresCase = options.has("-i --ignore-case -S --smart-case");
  const fold = (text: string): string => (ignoresCase ? text.toLowerCase() : text);
  const tests = patterns.map((pattern) => compile(fold(pattern)));
  return (text) => {
    budget.spend((text.length * patterns.length) / 10);
    const plain = fold(text);
    return tests.some((test) => test(plain));
  };
}

/** Takes the tokens up to the end of a group. */
function choiceOf(tokens: string[], budget: Budget): TextTest {
  let needs: (string | TextTest)[] = [];
  const choices = [needs];
  for (let token = tokens.shift(); token !== undefined && token !== ")"; token = tokens.shift()) {
    const group = token.startsWith("(") ? budget.nested(() => choiceOf(tokens, budget)) : undefined;
    const isOptional = /^([*?]|\{.+)$/.test(tokens[0] ?? "");
    const last = needs.at(-1);
    if (token === "|") {
      needs = [];
      choices.push(needs);
    } else if (isOptional || /^(\\[\w<>]|[[{].+|[.*+?^$])$/s.test(token)) needs.push("");
    else if (group) needs.push(group);
    else if (typeof last === "string") needs[needs.length - 1] = last + token.slice(-1);
    else needs.push(token.slice(-1));
  }
  return (text) =>
    choices.some((all) =>
      all.every((need) => {
        if (need !== "") budget.spend(text.length / 50);
        return typeof need === "string" ? text.includes(need) : need(text);
      }),
    );
}
