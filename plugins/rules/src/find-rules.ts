import { existsSync } from "node:fs";
import type { Diagnostic, ProjectContext } from "@cuecard/core";
import { readCache, stampOf, writeCache } from "@cuecard/files";
import { FORMATS } from "./formats.ts";
import type { Reading } from "./read-scope.ts";
import type { Rule, RulesOptions, Scope } from "./rule.ts";
import { listRuleFiles } from "./rule-files.ts";

const CACHE_VERSION = 3;

type Readings = Record<string, { stamp: string; reading: Reading }>;
type Reader = typeof import("./read-scope.ts");

/**
 * The rules of the config, then those kept in each of `bases` (directories with a trailing slash; empty for the root).
 * A file is parsed only when it has changed.
 */
export async function findRules(
  { root, options, cacheDirectory }: ProjectContext<RulesOptions>,
  bases: string[],
  problems: Diagnostic[],
): Promise<Rule[]> {
  const cacheFile = cacheDirectory && `${cacheDirectory}/scopes.json`;
  let readings: Readings | undefined;
  let changed = false;

  const scopeOf = async (id: string, stamp: string, read: (reader: Reader) => Reading): Promise<Scope> => {
    readings ??= (cacheFile && readCache<Readings>(cacheFile, CACHE_VERSION)) || {};
    let entry = readings[id];
    if (entry?.stamp !== stamp) {
      entry = { stamp, reading: read(await import("./read-scope.ts")) };
      readings[id] = entry;
      changed = true;
    }
    problems.push(...entry.reading.problems);
    return entry.reading.scope;
  };

  const rules: Rule[] = [];
  for (const [index, { name, paths, content, file }] of options.rules.entries()) {
    const target = `plugins.rules.rules.${index}.paths`;
    const stamp = JSON.stringify([name, paths]);
    const scope = await scopeOf(target, stamp, (reader) => reader.scopeOfGlobs(paths, `Rule ${name}`, target));
    rules.push({ id: `config/${name}`, name, source: "config", base: "", scope, content, file });
  }
  const formats = FORMATS.filter(({ source }) => options.sources.includes(source));
  for (const base of bases) {
    for (const format of formats) {
      for (const file of listRuleFiles(root, base + format.folder, format.endings, problems)) {
        const scope = await scopeOf(file, stampOf(`${root}/${file}`), (reader) => reader.readScope(root, file, format));
        rules.push({ id: file, name: file, source: format.source, base, scope, file });
      }
    }
    const file = `${base}AGENTS.md`;
    if (base !== "" && options.sources.includes("agents-md") && existsSync(`${root}/${file}`)) {
      rules.push({ id: file, name: file, source: "agents-md", base, scope: "always", file });
    }
  }
  if (changed && cacheFile) writeCache(cacheFile, CACHE_VERSION, readings);
  return rules;
}

/** The root and each directory on the way to one of `paths`, outermost first. A dependency's rules are not ours. */
export function basesOf(paths: string[]): string[] {
  const bases = new Set([""]);
  for (const path of paths) {
    let base = "";
    for (const name of path.split("/").slice(0, -1)) {
      if (name === "node_modules") break;
      base += `${name}/`;
      bases.add(base);
    }
  }
  return [...bases];
}
