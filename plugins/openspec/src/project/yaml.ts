import { join } from "node:path";
import { hashText, messageOf } from "@cuecard/core";
import { readCache, writeCache } from "@cuecard/files";
import { readText } from "./disk.ts";

/** A YAML file's value, or why it has none. */
export type YamlFile = { text: string; value?: unknown; error?: string };

const CACHE_VERSION = 1;

// Only values that YAML is sure to read as these same strings: a name or a date, and not `true` or `null`.
const PLAIN_ENTRY = /^([a-z_]+): +((?!(?:true|false|null)\b)[a-z][\w-]*|\d{4}-\d\d-\d\d) *$/;

/** Reads a file, if there is one. The parser is loaded only for one that is neither plain nor cached. */
export async function readYaml(path: string, cacheDirectory?: string): Promise<YamlFile | undefined> {
  const text = readText(path);
  if (text === undefined) return undefined;
  const plain = parsePlain(text);
  if (plain) return { text, value: plain };
  if (!cacheDirectory) return { text, ...(await parseYaml(text)) };
  const cache = join(cacheDirectory, `yaml-${hashText(path)}.json`);
  const version = `${CACHE_VERSION} ${text.length} ${hashText(text)}`;
  let parsed = readCache<Omit<YamlFile, "text">>(cache, version);
  if (!parsed) {
    parsed = await parseYaml(text);
    writeCache(cache, version, parsed);
  }
  return { text, ...parsed };
}

export async function renderYaml(value: unknown): Promise<string> {
  return (await import("yaml")).stringify(value);
}

function parsePlain(text: string): Record<string, string> | undefined {
  const values = new Map<string, string>();
  for (const line of text.split("\n")) {
    if (/^ *(#|$)/.test(line)) continue;
    const [, key, value] = PLAIN_ENTRY.exec(line) ?? [];
    if (!key || !value || values.has(key)) return undefined;
    values.set(key, value);
  }
  return values.size > 0 ? Object.fromEntries(values) : undefined;
}

async function parseYaml(text: string): Promise<Omit<YamlFile, "text">> {
  const { parse } = await import("yaml");
  try {
    return { value: parse(text, { logLevel: "error" }) };
  } catch (error) {
    return { error: (messageOf(error).split("\n")[0] ?? "").replace(/:$/, "") };
  }
}

export function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

export function isListOf<T>(value: unknown, isItem: (item: unknown) => item is T): value is T[] {
  return Array.isArray(value) && value.every(isItem);
}

export function isString(value: unknown): value is string {
  return typeof value === "string";
}
