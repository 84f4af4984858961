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

function typeOf(schema): string {
  if (schema.anyOf) return [...new Set(schema.anyOf.filter(({ type }) => type !== "null").map(typeOf))].join(" or ");
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.const !== undefined) return code(schema.const);
  if (schema.type === "array") return `list of ${typeOf(schema.items)}`;
  const keys = Object.keys(schema.properties ?? {});
  if (schema.additionalProperties === false && keys.length > 0) return code(`{${keys.join(", ")}}`);
  return [schema.type]
    .flat()
    .filter((type) => type !== "null")
    .join(" or ")
    .replace("object", "map");
}

function keysTable(schema) {
  const rows = Object.entries(schema.properties ?? {})
    .filter(([key]) => key !== "$schema")
    .map(([key, each]) => [
      code(key),
      typeOf(each),
      "default" in each ? code(JSON.stringify(each.default)) : "",
      each.description ?? "",
    ]);
  return rows.length > 0 ? table(["key", "value", "default", "meaning"], rows) : "It has no options.";
}

const branch = (schema, type: string) => schema.anyOf.find((each) => each.type === type);

const CAPABILITIES = {
  "`--host`": (host) => code(host.id),
  "takes context at": (host) => host.contextPoints.join(", "),
  "cap on one delivery": ({ cap }) =>
    cap ? `${cap.size.toLocaleString("en")} ${cap.unit === "bytes" ? "UTF-8 bytes" : "UTF-16 units"}` : "none",
  "can ask the user": (host) => yes(host.ask),
  "can send an agent back at a stop": (host) => yes(host.stop),
  "shows the user messages": (host) => yes(host.userMessages),
  "subagents start": (host) => host.subagents,
  window: (host) => (host.reportsWindow ? "reported" : `${host.window.toLocaleString("en")} tokens`),
  "own plan mode is seen": (host) => yes(host.planMode),
  "own todo tool": (host) => (host.todoTool ? code(host.todoTool) : "none"),
  "background commands": (host) => yes(host.background),
  "works when started in a subdirectory": (host) => yes(host.subdirectories),
  "hooks are in": (host) => host.hookFiles.map(code).join(", "),
};

/** The generated sections of the docs, from a project in which every built-in plugin is on. */
export function referenceOf(box: Sandbox): Record<string, (page: string) => string> {
  const schema = JSON.parse(box.read(".cuecard/schema.json"));
  const { plugins, budget, blocks } = schema.properties;
  return {
    config: () => keysTable(schema),
    budget: () => keysTable(branch(budget, "object")),
    block: () => keysTable(branch(blocks, "array").items),
    options: (page) => keysTable(branch(plugins.properties[page], "object")),
    hosts: () =>
      table(
        ["", ...HOSTS.map(({ title }) => title)],
        Object.entries(CAPABILITIES).map(([name, of]) => [name, ...HOSTS.map(of)]),
      ),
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
