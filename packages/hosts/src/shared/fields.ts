import { type HostTodo, isRecord } from "@cuecard/core";

// Payloads change between versions of a host, so a field of the wrong type counts as absent.

export type Fields = Record<string, unknown>;

export const asText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

export const asFields = (value: unknown): Fields => (isRecord(value) ? value : {});

export const asList = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : []);

/** The values that are non-empty strings. */
export const asTexts = (...values: unknown[]): string[] =>
  values.filter((value): value is string => typeof value === "string" && value !== "");

/** The text of a message's content, which is a string or a list of parts. */
export function joinText(content: unknown): string {
  return asText(content) ?? asTexts(...asList(content).map(({ text }) => text)).join("\n");
}

export const asCount = (value: unknown): number | undefined =>
  typeof value === "number" && value > 0 ? value : undefined;

/** An object without its undefined values, as optional keys must be. */
export function defined<T extends object>(object: T): { [Key in keyof T]?: Exclude<T[Key], undefined> } {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as never;
}

/** A host's own todo list. A cancelled task is no longer open, so it counts as done. */
export function parseTodos(list: unknown, textKey: string): HostTodo[] {
  return asList(list).map(({ [textKey]: text, status }) => ({
    text: asText(text) ?? "",
    status: status === "in_progress" ? status : status === "completed" || status === "cancelled" ? "done" : "pending",
  }));
}

export function parseLine(line: Buffer | string): Fields {
  try {
    return asFields(JSON.parse(line.toString()));
  } catch {
    return {};
  }
}
