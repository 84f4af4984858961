import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Diagnostic, Host } from "@cuecard/core";
import { encodingOf } from "@cuecard/files";
import { type ParseError, type ParseOptions, parse } from "jsonc-parser";
import { readIfPossible } from "./read-settings.ts";

/** The ways to save JSON that cuecard keeps as it finds them, and that a host may not read. */
type Liberty = "comments" | "a trailing comma" | "a byte order mark or UTF-16";

/** The host's hook files that it does not read as they are saved. */
export function unreadFiles(
  host: Host,
  root: string,
  accepted: Liberty[],
  files: readonly string[] = host.hookFiles,
): Diagnostic[] {
  return files.flatMap((file) => {
    const found = libertiesIn(resolve(root, file)).filter((liberty) => !accepted.includes(liberty));
    if (found.length === 0) return [];
    const message = `${host.title} does not read ${file}, since it has ${found.join(" and ")}.`;
    return {
      severity: "warning",
      code: "settings_invalid",
      message,
      target: file,
      fix: "Save it as plain JSON in UTF-8.",
    };
  });
}

function libertiesIn(path: string): Liberty[] {
  const text = readIfPossible(path);
  const parses = (options: ParseOptions): boolean => {
    const errors: ParseError[] = [];
    parse(text, errors, options);
    return errors.length === 0;
  };
  // One that does not parse at all is reported with its place.
  if (!parses({ allowTrailingComma: true })) return [];
  const bytes = readFileSync(path);
  const found: Liberty[] = [];
  if (!parses({ allowTrailingComma: true, disallowComments: true })) found.push("comments");
  if (!parses({})) found.push("a trailing comma");
  if (encodingOf(bytes) !== "utf8" || bytes.toString().startsWith("\ufeff")) found.push("a byte order mark or UTF-16");
  return found;
}

/** A setting that turns all of a host's hooks off. */
export interface HookSwitch {
  /** Dotted. */
  key: string;
  off: boolean;
  /** Absolute. The first that has the key decides. */
  files: string[];
  read?(path: string): unknown;
}

export function switchedOff(host: Host, { key, off, files, read = readJson }: HookSwitch): Diagnostic[] {
  const valueIn = (file: string): unknown => key.split(".").reduce((value, name) => Object(value)[name], read(file));
  const file = files.find((each) => valueIn(each) !== undefined);
  if (!file || valueIn(file) !== off) return [];
  const message = `${host.title} runs no hooks, since ${key} is ${off} in ${file}.`;
  return [{ severity: "warning", code: "host_entry_broken", message, target: host.id, fix: "Delete that setting." }];
}

const readJson = (path: string): unknown => parse(readIfPossible(path));
