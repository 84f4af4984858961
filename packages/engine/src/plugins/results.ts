import {
  type Block,
  type Command,
  type Diagnostic,
  isRecord,
  type Objection,
  type StatusReport,
  type Verdict,
} from "@cuecard/core";
import type { ContextHook } from "./load-plugin.ts";

// What plugins return is checked by hand, because loading a schema library would slow every hook.

type Rule = (value: unknown) => boolean;

const text: Rule = (value) => typeof value === "string";
const filled: Rule = (value) => typeof value === "string" && value.trim() !== "";
const texts: Rule = (value) => Array.isArray(value) && value.every(text);
const oneOf =
  (...choices: string[]): Rule =>
  (value) =>
    choices.includes(value as string);
const optional =
  (rule: Rule): Rule =>
  (value) =>
    value === undefined || rule(value);

const ID_LIMIT = 500;

const BLOCK = {
  id: (value: unknown) => filled(value) && (value as string).length <= ID_LIMIT,
  name: filled,
  content: text,
  brief: optional(text),
  file: optional(text),
  revision: optional(text),
  priority: optional(oneOf("pinned", "normal", "low")),
  lifetime: optional(oneOf("standing", "once")),
  audience: optional(oneOf("agents", "main", "user")),
};

const VERDICT = { decision: oneOf("ask", "deny"), reason: filled, once: optional(text), paths: optional(texts) };
const OBJECTION = { cause: text, reason: filled, level: oneOf("warn", "block") };
const DIAGNOSTIC = {
  severity: oneOf("error", "warning", "info"),
  code: filled,
  message: filled,
  target: optional(text),
  fix: optional(text),
};

function checked<T>(value: unknown, what: string, rules: Record<string, Rule>): T {
  if (!isRecord(value)) throw new Error(`it returned a ${what} that is not an object`);
  const wrong = Object.keys(rules).find((key) => !rules[key]?.(value[key]));
  if (wrong) throw new Error(`it returned a ${what} whose ${wrong} is missing or not valid`);
  return value as T;
}

function checkedList<T>(value: unknown, what: string, rules: Record<string, Rule>): T[] {
  if (!Array.isArray(value)) throw new Error(`it did not return an array of ${what}s`);
  return Array.from(value, (item) => checked<T>(item, what, rules));
}

export const checkedBlocks = (value: unknown): Block[] => checkedList(value, "block", BLOCK);

export function checkedVerdict(value: unknown): Verdict | undefined {
  if (value === undefined || value === null) return undefined;
  const verdict = checked<Verdict>(value, "verdict", VERDICT);
  checkedBlocks(verdict.blocks ?? []);
  return verdict;
}

export function checkedObjection(value: unknown): Objection | undefined {
  if (value === undefined || value === null) return undefined;
  return checked(value, "objection", OBJECTION);
}

export const checkedDiagnostics = (value: unknown): Diagnostic[] => checkedList(value, "diagnostic", DIAGNOSTIC);

export function checkedStatusReport(value: unknown): StatusReport {
  const report = checked<StatusReport>(value ?? {}, "report", { lines: optional(texts), data: optional(isRecord) });
  checkedList(report.tasks ?? [], "task", { conversation: text, text });
  return JSON.parse(JSON.stringify(report));
}

export function checkHookResult(hook: ContextHook, value: unknown): unknown {
  const checks = {
    guard: checkedVerdict,
    blocks: checkedBlocks,
    stop: checkedObjection,
    check: checkedDiagnostics,
    reportStatus: checkedStatusReport,
  };
  return hook === "observe" ? undefined : checks[hook](value);
}

/** A checked result as plain JSON. Getters are read, and keys that the contract does not have are left out. */
export function copyResult(value: unknown): unknown {
  const keys = [...Object.keys({ ...BLOCK, ...VERDICT, ...OBJECTION, ...DIAGNOSTIC }), "blocks"];
  return value === undefined ? undefined : JSON.parse(JSON.stringify(value, keys));
}

export const checkedCommands = (value: unknown): Command[] =>
  checkedList(value, "command", {
    path: (path) => Array.isArray(path) && path.length > 0 && path.every((word) => /^\w[\w-]*$/.test(word)),
    description: text,
    arguments: optional((list) => Array.isArray(list) && list.every((item) => isRecord(item) && filled(item.name))),
    access: oneOf("tool", "cli", "user"),
    toolName: optional((name) => /^[\w-]{1,48}$/.test(String(name))),
    run: (run) => typeof run === "function",
  });
