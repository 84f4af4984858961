import { type HostTodo, isRecord } from "@cuecard/core";

// Payloads change between versions of a host, so a field of the wrong type counts as absent.

export type Fields = Record<string, unknown>;

export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : []);

/** The values that are non-empty strings. */
export const pathsOf = (...values: unknown[]): string[] =>
  values.filter((value): value is string => typeof value === "string" && value !== "");

export const countOf = (value: unknown): number | undefined =>
  typeof value === "number" && value > 0 ? value : undefined;

/** An object without its undefined values, as optional keys must be. */
export function defined<T extends object>(object: T): { [Key in keyof T]?: Exclude<T[Key], undefined> } {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as never;
}

/** A host's own todo list. A cancelled task is no longer open, so it counts as done. */
export function todosOf(list: unknown, textKey: string): HostTodo[] {
  return listOf(list).map(({ [textKey]: text, status }) => ({
    text: textOf(text) ?? "",
    status: status === "in_progress" ? status : status === "completed" || status === "cancelled" ? "done" : "pending",
  }));
}

export function parseLine(line: Buffer): Fields {
  try {
    return fieldsOf(JSON.parse(line.toString()));
  } catch {
    return {};
  }
}
