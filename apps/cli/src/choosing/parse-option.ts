import { DiagnosticError } from "@cuecard/core";
import { parseYaml } from "./yaml-text.ts";

const YAML_VALUE = /^(true|false|-?(0|[1-9]\d*)(\.\d+)?|\[.*\]|\{.*\}|".*")$/s;

/** A value is read as YAML where it looks like a number, a boolean, a list or a map, and else is the text as typed. */
export function parseOption(pair: string): [key: string, value: unknown] {
  const [, key, text = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (!key) {
    const fix = "Write it as --option KEY=VALUE.";
    throw new DiagnosticError({ code: "usage", message: `The option ${pair} has no key or no value.`, fix });
  }
  const document = YAML_VALUE.test(text) ? parseYaml(text) : undefined;
  if (!document || document.errors.length > 0) return [key, text];
  // YAML takes an item such as !.env.example for a tag, and *.pem for an alias.
  try {
    if (document.warnings.length === 0) return [key, document.toJS()];
  } catch {
    // Refused below.
  }
  const message = `The option ${key} has an item that starts with * or !, which YAML does not read as text.`;
  throw new DiagnosticError({ code: "usage", message, fix: `Quote each item, as in --option '${key}=["*.pem"]'.` });
}
