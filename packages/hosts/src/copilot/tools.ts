import { type Action, patchedFiles } from "@cuecard/core";
import type { HostDefinition } from "../definition.ts";
import { asList, asText, asTexts, type Fields } from "../shared/fields.ts";

type Tools = HostDefinition["tools"];

/** Hooks are told of both `edit` and `apply_patch` as Edit. The adapter gives a patch, which is bare text, as `input`. */
function describeEdit({ path, input }: Fields): Partial<Action> {
  const patch = asText(input);
  return { ...(patch === undefined ? { writes: asTexts(path) } : patchedFiles(patch)), effect: "changes" };
}

function describeSearch({ paths, path }: Fields): Partial<Action> {
  const searches = asTexts(...[paths, path].flat());
  return { searches: searches.length > 0 ? searches : ["."] };
}

function describeReplacements({ replacements }: Fields): Partial<Action> {
  return { writes: asTexts(...asList(replacements).map(({ filePath }) => filePath)), effect: "changes" };
}

const makeHarmless = (...names: string[]): Tools => Object.fromEntries(names.map((name) => [name, {}]));

/** The CLI gives hooks Claude Code's names for its tools, with arguments of its own. */
const cliTools: Tools = {
  Read: { reads: ["path"] },
  Write: { writes: ["path"] },
  Edit: { writes: ["path"], toAction: describeEdit },
  Bash: { command: "command", dialect: "powershell-on-windows" },
  powershell: { command: "command", dialect: "powershell" },
  // These type into a shell that is still running.
  write_bash: { command: "input" },
  write_powershell: { command: "input", dialect: "powershell" },
  Grep: { toAction: describeSearch },
  Glob: { toAction: describeSearch },
  ...makeHarmless("read_bash", "stop_bash", "list_bash", "read_powershell", "stop_powershell", "list_powershell"),
  ...makeHarmless("Agent", "read_agent", "write_agent", "list_agents", "task_complete", "report_intent", "skill"),
  ...makeHarmless("sql", "TodoWrite", "AskUserQuestion", "ask_user", "exit_plan_mode", "WebFetch", "WebSearch"),
};

/** The tools of VS Code's Local harness: https://code.visualstudio.com/docs/agents/reference/hooks-reference */
const editorTools: Tools = {
  read_file: { reads: ["filePath"] },
  create_file: { writes: ["filePath"] },
  create_directory: { writes: ["dirPath"] },
  replace_string_in_file: { writes: ["filePath"] },
  insert_edit_into_file: { writes: ["filePath"] },
  edit_notebook_file: { writes: ["filePath"] },
  multi_replace_string_in_file: { writes: [], toAction: describeReplacements },
  editFiles: { writes: ["files"] },
  apply_patch: { patch: "input" },
  run_in_terminal: { command: "command", dialect: "powershell-on-windows" },
  runTerminalCommand: { command: "command", dialect: "powershell-on-windows" },
  list_dir: { searches: "path" },
  grep_search: { searches: "path" },
  file_search: { searches: "path" },
  ...makeHarmless("semantic_search", "get_errors", "get_changed_files", "get_terminal_output", "fetch_webpage"),
  ...makeHarmless("manage_todo_list", "runSubagent"),
};

export const tools: Tools = { ...cliTools, ...editorTools };
