import { diagnosticCodes } from "@cuecard/core";
import { HOSTS } from "@cuecard/hosts";
import { builtIns } from "@cuecard/runtime/built-ins";
import type { Sandbox } from "./sandbox.ts";

const plugins = await Promise.all(Object.values(builtIns).map(async (load) => (await load()).default));

/** Every diagnostic code of cuecard and its built-in plugins. */
export const CODES = Object.assign(diagnosticCodes(), ...plugins.map((plugin) => plugin.codes));

function table(head: string[], rows: string[][]) {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), `|${head.map(() => "---|").join("")}`, ...rows.map(line)].join("\n");
}

const code = (text: unknown) => `\`${text}\``;
const yes = (value: unknown) => (value ? "yes" : "no");

const TYPE_NAMES = {
  string: "text",
  integer: "whole number",
  number: "number",
  boolean: "true or false",
  object: "map",
};

/** The kind of value that a key takes, in words. */
function describeType(schema): string {
  if (schema.anyOf) {
    const kinds = schema.anyOf.filter(({ type }) => type !== "null").map(describeType);
    return [...new Set(kinds)].join(" or ");
  }
  if (schema.enum) return "choice";
  if (schema.type === "array") return schema.items.enum ? "list of choices" : "list";
  const types = [schema.type].flat().filter((type) => type !== "null");
  return types.map((type) => TYPE_NAMES[type]).join(" or ");
}

const listChoices = (schema): string[] => schema.enum ?? schema.items?.enum ?? [];

function describeDefault(schema): string {
  if (!("default" in schema)) return "";
  const value = schema.default;
  if (typeof value !== "object") return code(value);
  const items = Object.values(value);
  if (items.length === 0) return "empty";
  return items.length === listChoices(schema).length ? "all of them" : items.map(code).join(", ");
}

/** A choice is listed only in the description, so that it never stands in a table without its meaning. */
function describeKey(key: string, schema): string {
  const description = schema.description ?? "";
  const unexplained = listChoices(schema).filter((choice) => !description.includes(code(choice)));
  if (unexplained.length > 0) throw new Error(`The description of ${key} must explain ${unexplained.join(", ")}.`);
  return description;
}

function keysTable(schema) {
  const rows = Object.entries(schema.properties ?? {})
    .filter(([key]) => key !== "$schema")
    .map(([key, each]) => [code(key), describeType(each), describeDefault(each), describeKey(key, each)]);
  return rows.length > 0 ? table(["key", "value", "default", "meaning"], rows) : "It has no options.";
}

const branch = (schema, type: string) => schema.anyOf.find((each) => each.type === type);

const MOMENTS = {
  start: "at the start",
  prompt: "with a prompt",
  "before-tool": "before a tool call",
  "after-tool": "after a tool call",
  compacted: "after a compaction",
  request: "with every request to the model",
};

const SUBAGENTS = {
  empty: "begin with an empty context",
  inherited: "begin with their parent's context",
  indistinct: "cannot be told apart",
  none: "it has none",
};

const formatCount = (count: number, unit: string) => `${count.toLocaleString("en")} ${unit}`;

const HOST_SETUP = {
  "name for `--host`": (host) => code(host.id),
  "where its entries go": (host) => host.hookFiles.map(code).join(", "),
  "they run when it is started in a subdirectory": (host) => yes(host.subdirectories),
};

const HOST_CONTEXT = {
  "blocks arrive": (host) => host.contextPoints.map((point) => MOMENTS[point]).join(", "),
  "most text from one hook": ({ cap }) =>
    cap ? formatCount(cap.size, cap.unit === "bytes" ? "bytes" : "characters") : "no limit",
  window: (host) => (host.reportsWindow ? "the host reports it" : `taken to be ${formatCount(host.window, "tokens")}`),
  "its subagents": (host) => SUBAGENTS[host.subagents],
};

const HOST_CONTROLS = {
  "a guard can ask you": (host) => yes(host.ask),
  "an agent that stops can be sent back": (host) => yes(host.stop),
  "you see cuecard's messages": (host) => yes(host.userMessages),
  "cuecard sees its plan mode": (host) => yes(host.planMode),
  "todo tool that cuecard follows": (host) => (host.todoTool ? code(host.todoTool) : "none"),
  "commands can run in the background": (host) => yes(host.background),
};

/** A row for each host. */
function hostsTable(columns) {
  const rows = HOSTS.map((host) => [host.title, ...Object.values(columns).map((describe) => describe(host))]);
  return table(["host", ...Object.keys(columns)], rows);
}

/** The generated sections of the docs, from a project in which every built-in plugin is on. */
export function referenceOf(box: Sandbox): Record<string, (page: string) => string> {
  const schema = JSON.parse(box.read(".cuecard/schema.json"));
  const { plugins, budget, blocks } = schema.properties;
  return {
    config: () => keysTable(schema),
    budget: () => keysTable(branch(budget, "object")),
    block: () => keysTable(branch(blocks, "array").items),
    options: (page) => keysTable(branch(plugins.properties[page], "object")),
    hosts: () => hostsTable(HOST_SETUP),
    hostContext: () => hostsTable(HOST_CONTEXT),
    hostControls: () => hostsTable(HOST_CONTROLS),
    commands: () =>
      table(
        ["cuecard …", "does"],
        box.json("--help").commands.map((command) => [code(command.usage), command.description]),
      ),
    codes: () =>
      table(
        ["code", "meaning"],
        Object.entries(CODES)
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map(([name, meaning]) => [code(name), meaning]),
      ),
  };
}
