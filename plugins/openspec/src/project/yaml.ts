import { join } from "node:path";
import { hashText, messageOf } from "@cuecard/core";
import { readCache, writeCache } from "@cuecard/files";
import { readText } from "./disk.ts";

/** A YAML file's value, or why it has none. */
export type YamlFile = { text: string; value?: unknown; error?: string };

const CACHE_VERSION = 1;
const MAX_REMEMBERED = 32;

/** The files parsed last, by path. Every event reads the same few. */
const remembered = new Map<string, YamlFile>();

/** Reads a file, if there is one. The parser is loaded only for a text that is in neither cache. */
export async function readYaml(path: string, cacheDirectory?: string): Promise<YamlFile | undefined> {
  const text = readText(path);
  if (text === undefined) return undefined;
  const known = remembered.get(path);
  if (known?.text === text) return known;
  const parsed = await (cacheDirectory ? parseThroughCache(text, path, cacheDirectory) : parseYaml(text));
  const file = { text, ...parsed };
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  remembered.set(path, file);
  return file;
}

async function parseThroughCache(text: string, path: string, cacheDirectory: string): Promise<Omit<YamlFile, "text">> {
  const cache = join(cacheDirectory, `yaml-${hashText(path)}.json`);
  const version = `${CACHE_VERSION} ${text.length} ${hashText(text)}`;
  const stored = readCache<Omit<YamlFile, "text">>(cache, version);
  if (stored) return stored;
  const parsed = await parseYaml(text);
  writeCache(cache, version, parsed);
  return parsed;
}

export async function renderYaml(value: unknown): Promise<string> {
  return (await import("yaml")).stringify(value);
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
