import { resolve } from "node:path";
import { type Action, patchedFiles } from "@cuecard/core";
import type { HostDefinition, ToolMapping } from "../definition.ts";
import type { OtherTools } from "../installer.ts";
import { asFields, asText, asTexts, type Fields } from "./fields.ts";

/** A tool call as an event gives it. */
export interface ToolCall {
  tool: string;
  action: Partial<Action>;
  toolInput: Record<string, unknown>;
  cwd?: string;
}

function findMapping(tools: HostDefinition["tools"], tool: string): ToolMapping {
  const fits = (name: string): boolean => (name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : name === tool);
  return Object.entries(tools).find(([name]) => fits(name))?.[1] ?? { effect: "unknown" };
}

function findDialect({ dialect }: ToolMapping): Pick<Action, "dialect"> {
  if (dialect !== "powershell-on-windows") return dialect ? { dialect } : {};
  return process.platform === "win32" ? { dialect: "powershell" } : {};
}

function toAction(mapping: ToolMapping, input: Fields, cwd: string | undefined): Partial<Action> {
  const { resolvePath = (path) => [path] } = mapping;
  const pathsIn = (names: string[]): string[] =>
    asTexts(...names.flatMap((name) => input[name])).flatMap((path) => resolvePath(path, cwd));
  if (mapping.toAction) return mapping.toAction(input);
  if (mapping.command) return { command: asText(input[mapping.command]) ?? "", ...findDialect(mapping) };
  if (mapping.patch) return { ...patchedFiles(asText(input[mapping.patch]) ?? ""), effect: "changes" };
  if (mapping.searches) return { searches: [asText(input[mapping.searches]) || "."] };
  const reads = mapping.reads && { reads: pathsIn(mapping.reads) };
  if (mapping.writes) return { ...reads, writes: pathsIn(mapping.writes), effect: "changes" };
  return reads ?? { effect: mapping.effect ?? "none" };
}

/** What a call of one of a host's tools does. `cwd` is the absolute directory that the agent is in. */
export function describeToolCall(tools: HostDefinition["tools"], tool: string, input: unknown, cwd?: string): ToolCall {
  const mapping = findMapping(tools, tool);
  const fields = asFields(input);
  const action = toAction(mapping, fields, cwd);
  if (cwd === undefined) return { tool, action, toolInput: fields };
  const own = mapping.directory === undefined ? undefined : asText(fields[mapping.directory]);
  return { tool, action, toolInput: fields, cwd: resolve(cwd, own ?? "") };
}

function toAlternatives(names: string[]): string {
  const toPattern = (name: string): string => name.replace(/[.+?^${}()|[\]\\]/g, "\\$&").replace(/\*$/, ".*");
  return `(${names.map(toPattern).join("|")})`;
}

/** The source of a regular expression for the tools whose calls need a hook at that moment. */
export function toolMatcher(tools: HostDefinition["tools"], moment: "before" | "after"): string {
  const isHooked = ({ hooks = "both" }: ToolMapping): boolean => hooks === "both" || hooks === moment;
  const hooked = Object.entries(tools).filter(([, mapping]) => isHooked(mapping));
  return `^${toAlternatives(hooked.map(([name]) => name))}$`;
}

/** The same for tools that are not the host's own. Hosts put `mcp`, then the server's name, before an MCP tool's. */
export function otherToolMatcher({ mcp, named }: OtherTools): string {
  const ofServers = `mcp_.+_${toAlternatives(mcp)}`;
  return named.length > 0 ? `^(${ofServers}|(.+[_-])?${toAlternatives(named)})$` : `^${ofServers}$`;
}

/** Patterns for a payload whose `hook_event_name` is `event`, and whose `tool_name` is a tool that may write. */
export function writePatterns(tools: HostDefinition["tools"], event: string): string[] {
  const writers = Object.entries(tools).filter(([, { writes, command, patch }]) => writes ?? command ?? patch);
  const names = toAlternatives(writers.map(([name]) => name));
  return [`"hook_event_name" *: *"${event}"`, `"tool_name" *: *"${names}"`];
}
