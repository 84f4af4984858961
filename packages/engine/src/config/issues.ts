import { type Diagnostic, isRecord, nearestName, type Schema, type SchemaIssue } from "@cuecard/core";

export type Path = (string | number)[];

/** Gives `file:line:column` for a key or value of the config, where it came from a file. */
export type Locate = (path: Path) => string | undefined;

export function configDiagnostic(code: string, path: Path, problem: string, fix: string, locate: Locate): Diagnostic {
  const place = locate(path);
  const target = path.join(".");
  const message = `${place ? `${place}: ` : ""}${target ? `${target}: ` : ""}${problem.replace(/(?<![.?])$/, ".")}`;
  return { severity: "error", code, message, ...(target ? { target } : {}), fix };
}

/** A schema's JSON Schema, where its library can make one. */
export function jsonSchemaOf(schema: Schema<unknown>): Record<string, unknown> | undefined {
  type Convertible = { jsonSchema?: { input(options: object): Record<string, unknown> } };
  try {
    const options = { target: "draft-07", libraryOptions: { unrepresentable: "any" } };
    return (schema["~standard"] as Convertible).jsonSchema?.input(options);
  } catch {
    return undefined;
  }
}

/** What zod's issues hold beyond the standard. */
interface RichIssue extends SchemaIssue {
  keys?: string[];
  values?: unknown[];
  errors?: RichIssue[][];
}

export interface Validated {
  schema: Schema<unknown>;
  value: unknown;
  /** Where the value is in the config. */
  at: Path;
  code: string;
}

/** One diagnostic for each mistake, with its place and the nearest valid name. */
export function diagnoseIssues(issues: readonly RichIssue[], validated: Validated, locate: Locate): Diagnostic[] {
  const { schema, value, at, code } = validated;
  return issues.flatMap(narrow).flatMap((issue) => {
    const path = pathOf(issue);
    const make = (where: Path, problem: string, fix: string): Diagnostic =>
      configDiagnostic(code, [...at, ...where], problem, fix, locate);
    if (issue.keys) {
      const known = keysAt(jsonSchemaOf(schema), path);
      return issue.keys.map((key) => make([...path, key], "Unknown key", suggest(key, known, "Remove it.")));
    }
    const given = path.reduce<unknown>((parent, key) => (parent as Record<string, unknown> | null)?.[key], value);
    const isQuotedNumber =
      typeof given === "string" && /^\d+(\.\d+)?$/.test(given) && /number|\d\.?$/.test(issue.message);
    const fix = isQuotedNumber
      ? "Write the number without quotes."
      : suggest(String(given), issue.values?.map(String) ?? [], "Correct the value.");
    return [make(path, issue.message.replace(/^Invalid (input|option): e/, "E"), fix)];
  });
}

/** Of a union's branches, the one that got furthest says best what is wrong. */
function narrow(issue: RichIssue): RichIssue[] {
  const branch = issue.errors?.find((issues) => issues.some((inner) => inner.keys || inner.path?.length));
  return branch?.flatMap((inner) => narrow({ ...inner, path: [...pathOf(issue), ...pathOf(inner)] })) ?? [issue];
}

function pathOf(issue: SchemaIssue): Path {
  return (issue.path ?? []).map((part) => {
    const key = typeof part === "object" ? part.key : part;
    return typeof key === "number" ? key : String(key);
  });
}

function suggest(word: string, candidates: string[], otherwise: string): string {
  const nearest = nearestName(word, candidates);
  if (nearest) return `Did you mean ${nearest}?`;
  return candidates.length > 0 ? `Use one of: ${candidates.join(", ")}.` : otherwise;
}

function keysAt(schema: unknown, path: Path): string[] {
  if (!isRecord(schema)) return [];
  const branches = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(branches)) return branches.flatMap((branch) => keysAt(branch, path));
  const properties = isRecord(schema.properties) ? schema.properties : {};
  const [key, ...rest] = path;
  if (key === undefined) return Object.keys(properties).filter((name) => !name.startsWith("$"));
  return keysAt(typeof key === "number" ? schema.items : (properties[key] ?? schema.additionalProperties), rest);
}
