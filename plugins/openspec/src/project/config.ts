import { join } from "node:path";
import { isRecord } from "@cuecard/core";
import { readKind } from "./disk.ts";
import { isListOf, isString, isText, readYaml } from "./yaml.ts";

export interface Reference {
  id: string;
  remote?: string | undefined;
}

/** `openspec/config.yaml`. A setting that cannot be used is left out and named in `problems`. */
export interface Config {
  path: string | undefined;
  schema: string | undefined;
  context: string | undefined;
  /** By artifact id. */
  rules: Map<string, string[]>;
  /** By operation: `apply` or `archive`. */
  guidance: Map<string, string[]>;
  references: Reference[];
  /** The store that holds this project's planning. */
  store: string | undefined;
  /** Why it cannot be told whether, or which, store is meant. */
  storeProblem: string | undefined;
  problems: string[];
}

const CONTEXT_LIMIT_BYTES = 50 * 1024;

export const CONFIG_FILES = ["openspec/config.yaml", "openspec/config.yml"];

export function configPath(root: string): string | undefined {
  return CONFIG_FILES.map((name) => join(root, name)).find((path) => readKind(path) === "file");
}

export async function readConfig(root: string, cacheDirectory?: string): Promise<Config> {
  const path = configPath(root);
  const file = path ? await readYaml(path, cacheDirectory) : undefined;
  const raw = isRecord(file?.value) ? file.value : {};
  const unreadable = file?.error && `it is not valid YAML (${file.error})`;
  const problems = unreadable ? [unreadable] : [];
  const accept = <T>(value: unknown, test: (value: unknown) => value is T, rule: string): T | undefined => {
    if (test(value)) return value;
    if (value !== undefined) problems.push(rule);
    return undefined;
  };
  const lists = (key: string, listOf: (value: unknown) => unknown): Map<string, string[]> =>
    new Map(
      Object.entries(accept(raw[key], isRecord, `${key} must be a mapping`) ?? {}).map(([name, value]) => {
        const list = accept(listOf(value), isStrings, `${key}.${name} must hold a list of strings`);
        return [name, list?.filter(Boolean) ?? []];
      }),
    );
  const references = new Map<string, Reference>();
  for (const entry of accept<unknown[]>(raw.references, Array.isArray, "references must be a list") ?? []) {
    const { id, remote } = isRecord(entry) ? entry : { id: entry ?? null, remote: undefined };
    const name = accept(id ?? null, isString, "each reference must be a store id, or a mapping with an id");
    if (name === undefined) continue;
    references.set(name, { id: name, remote: references.get(name)?.remote ?? (isText(remote) ? remote : undefined) });
  }
  const isOneStore = raw.store === undefined || isString(raw.store);
  return {
    path,
    schema: accept(raw.schema, isText, "schema must be a name"),
    context: accept(raw.context, isContext, "context must be text of at most 50 KB"),
    rules: lists("rules", (value) => value),
    guidance: lists("operations", (value) => (isRecord(value) ? value.guidance : null)),
    references: [...references.values()],
    store: isString(raw.store) ? raw.store : undefined,
    storeProblem: unreadable || (isOneStore ? undefined : "store must be one store id"),
    problems,
  };
}

function isStrings(value: unknown): value is string[] {
  return isListOf(value, isString);
}

function isContext(value: unknown): value is string {
  return isString(value) && Buffer.byteLength(value) <= CONTEXT_LIMIT_BYTES;
}
