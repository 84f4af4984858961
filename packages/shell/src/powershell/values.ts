import { OverBudget } from "../analysis/budget.ts";
import { isKnown } from "../analysis/unknowns.ts";
import type { Block } from "./syntax/nodes.ts";

/** A file or a directory, as `Get-Item` gives it. */
export interface Item {
  kind: "item";
  /** Absolute. */
  path: string;
  /** Whether it may be absent from its list, or at another place in it. */
  isUncertain?: boolean;
}

/** A hash table or an object. Its entries are by their keys in lower case. */
export interface Table {
  kind: "table";
  entries: Map<string, [key: string, value: Value]>;
  isUncertain?: boolean;
}

export interface ScriptBlock {
  kind: "block";
  block: Block;
}

export interface TypeName {
  kind: "type";
  /** The last part of the name, in lower case: `file` for `System.IO.File`. */
  name: string;
}

type Structure = Item | Table | ScriptBlock | TypeName;

/** What an expression gives. A value that is not known is a string with an unknown in it. */
export type Value = string | number | boolean | null | Value[] | Structure;

const MAX_PARTS = 100_000;

export function isKind<Kind extends Structure["kind"]>(
  value: Value | undefined,
  kind: Kind,
): value is Extract<Structure, { kind: Kind }> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && value.kind === kind;
}

export function isUnknown(value: Value | undefined): boolean {
  return typeof value === "string" && !isKnown(value);
}

/** Whether a list's length and order are known. An unknown may stand for any number of values. */
export function isCertain(values: Value[]): boolean {
  const isDoubted = (value: Value): boolean => (isKind(value, "item") || isKind(value, "table")) && !!value.isUncertain;
  return !values.some((value) => isUnknown(value) || isDoubted(value));
}

/** The objects that a value sends down a pipeline. */
export function toList(value: Value | undefined): Value[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** The value of a pipeline's output. */
export function fromList(values: Value[]): Value {
  return values.length > 1 ? values : (values[0] ?? null);
}

/** The text of each simple value inside a value. */
export function toTexts(value: Value | undefined): string[] {
  const texts: string[] = [];
  const pending = [value];
  for (let count = 0; pending.length > 0; count++) {
    if (count + pending.length > MAX_PARTS) throw new OverBudget("A value is too large to follow.");
    const next = pending.pop();
    if (next === undefined || next === null) continue;
    if (typeof next !== "object") texts.push(String(next));
    else if (Array.isArray(next)) for (const part of next.toReversed()) pending.push(part);
    else if (next.kind === "table") pending.push([...next.entries.values()].map(([, entry]) => entry));
    else texts.push(next.kind === "item" ? next.path : next.kind === "block" ? next.block.source : next.name);
  }
  return texts;
}

export function toText(value: Value | undefined): string {
  return typeof value === "string" ? value : toTexts(value).join(" ");
}

/** Whether a value counts as true; undefined where that cannot be told. */
export function toBoolean(value: Value | undefined): boolean | undefined {
  if (!isCertain(toList(value))) return undefined;
  if (Array.isArray(value)) return value.length === 1 ? toBoolean(value[0]) : value.length > 0;
  return Boolean(value);
}

export function createTable(entries: [string, Value][]): Table {
  return { kind: "table", entries: new Map(entries.map((entry) => [entry[0].toLowerCase(), entry])) };
}

export function createType(name: string): TypeName {
  const withoutArguments = name.replace(/[[(].*/s, "");
  return {
    kind: "type",
    name: withoutArguments
      .slice(withoutArguments.lastIndexOf(".") + 1)
      .trim()
      .toLowerCase(),
  };
}
