import { resolve } from "node:path";
import type { Action } from "@cuecard/core";
import type { ConfigTool } from "../config/compiled-config.ts";

const SERENA_EDITS = [
  "create_text_file",
  "replace_symbol_body",
  "insert_after_symbol",
  "insert_before_symbol",
  "rename_symbol",
  "safe_delete_symbol",
  "replace_content",
  "replace_regex",
  "replace_lines",
  "delete_lines",
  "insert_at_line",
];

/** The tools of well-known MCP servers that write: Serena, the file-system server and Desktop Commander. */
export const KNOWN_MCP_TOOLS: Record<string, ConfigTool> = {
  ...Object.fromEntries(SERENA_EDITS.map((name) => [name, { writes: "relative_path" }])),
  execute_shell_command: { command: "command" },
  write_file: { writes: "path" },
  edit_file: { writes: "path" },
  create_directory: { writes: "path" },
  move_file: { writes: ["source", "destination"] },
  edit_block: { writes: "file_path" },
  start_process: { command: "command" },
};

/** Hosts put a server's name before those of its tools, each in its own way. */
function findTool(tools: Record<string, ConfigTool>, tool: string): ConfigTool | undefined {
  const fits = (name: string): boolean => tool === name || tool.endsWith(`_${name}`) || tool.endsWith(`-${name}`);
  return Object.entries(tools).find(([name]) => fits(name))?.[1];
}

export interface OtherCall {
  tool: string;
  input: Record<string, unknown>;
  /** What the host's adapter made of the call. */
  action: Partial<Action>;
}

/** What a call does by the config's `tools`, or else by the well-known ones. Undefined where neither knows it. */
export function describeOtherTool(
  { tool, input, action }: OtherCall,
  configured: Record<string, ConfigTool>,
  root: string,
): Partial<Action> | undefined {
  const isDescribed = action.command !== undefined || action.writes?.length || action.reads?.length;
  if (isDescribed) return undefined;
  const mapping =
    findTool(configured, tool) ?? (action.effect === "unknown" ? findTool(KNOWN_MCP_TOOLS, tool) : undefined);
  const readValues = (names: string | string[] = []): string[] =>
    [names]
      .flat()
      .flatMap((name) => input[name])
      .filter((value): value is string => typeof value === "string" && value !== "");
  const [command] = readValues(mapping?.command);
  if (command !== undefined) return { command };
  // A server has a working directory of its own, which is usually the root and not where the agent's shell is.
  const readPaths = (names: ConfigTool["reads"]): string[] =>
    readValues(names).flatMap((path) => [path, ...(path.startsWith("~") ? [] : [resolve(root, path)])]);
  const [reads, writes] = [readPaths(mapping?.reads), readPaths(mapping?.writes)];
  return reads.length + writes.length > 0 ? { reads, writes } : undefined;
}
