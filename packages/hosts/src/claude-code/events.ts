import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Action, HostTodo, Job } from "@cuecard/core";
import type { Step } from "@cuecard/core/internal";
import {
  countOf,
  defined,
  type Fields,
  fieldsOf,
  listOf,
  parseLine,
  pathsOf,
  textOf,
  todosOf,
} from "../shared/fields.ts";

type HostEvent = NonNullable<Step["event"]>;

/** What any payload may tell. */
export function commonFacts(payload: Fields): Omit<HostEvent, "kind"> {
  const { CLAUDE_CONFIG_DIR, HOME, USERPROFILE } = process.env;
  const home = CLAUDE_CONFIG_DIR ?? join(HOME ?? USERPROFILE ?? "/", ".claude");
  const mode = textOf(payload.permission_mode);
  const planMode = mode === undefined ? undefined : mode === "plan";
  return defined({
    cwd: textOf(payload.cwd),
    planMode,
    planDirectories: [join(home, "plans")],
    window: countOf(fieldsOf(payload.context_window).context_window_size),
    todos: payload.hook_event_name === "Stop" || payload.source === "compact" ? savedTasks(home, payload) : undefined,
  });
}

/**
 * The list that TaskCreate and TaskUpdate keep, a file for each task. A call tells only of its own task, so the list
 * is read when it is about to be needed, and those calls cost no hook.
 */
function savedTasks(home: string, payload: Fields): HostTodo[] | undefined {
  const conversation = textOf(payload.session_id) ?? "";
  const directory = join(home, "tasks", conversation);
  if (!/^[\w-]+$/.test(conversation) || !existsSync(directory)) return undefined;
  try {
    const tasks = readdirSync(directory)
      .filter((name) => /^\d+\.json$/.test(name))
      .sort((one, other) => Number.parseInt(one, 10) - Number.parseInt(other, 10))
      .map((name) => parseLine(readFileSync(join(directory, name))));
    return todosOf(tasks, "subject").filter(({ text }) => text !== "");
  } catch {
    return undefined;
  }
}

function actionOf(tool: string, input: Fields): Partial<Action> {
  switch (tool) {
    case "Read":
      return { reads: pathsOf(input.file_path) };
    case "Write":
    case "Edit":
    case "MultiEdit":
    case "NotebookEdit":
      return { writes: pathsOf(input.file_path, input.notebook_path), effect: "changes" };
    case "Grep":
    case "Glob":
      return { searches: [textOf(input.path) || "."] };
    case "Bash":
    case "Monitor":
      return { command: textOf(input.command) ?? "" };
    default:
      return { effect: tool.startsWith("mcp__") ? "unknown" : "none" };
  }
}

export function toolEvent(name: string, payload: Fields): HostEvent {
  const tool = textOf(payload.tool_name) ?? "";
  const input = fieldsOf(payload.tool_input);
  const event = { tool, action: actionOf(tool, input) };
  if (name === "PreToolUse") return { ...event, kind: "before-tool" };
  if (name === "PostToolUseFailure") return { ...event, kind: "after-tool", succeeded: false };
  const todos = tool === "TodoWrite" ? todosOf(input.todos, "content") : undefined;
  const jobs = jobsOfCall(tool, input, fieldsOf(payload.tool_response));
  return { ...event, kind: "after-tool", succeeded: true, ...defined({ todos, jobs }) };
}

function jobsOfCall(tool: string, input: Fields, response: Fields): Job[] | undefined {
  const started = textOf(response.backgroundTaskId);
  if (started) {
    const details = defined({ command: textOf(input.command), output: textOf(response.backgroundOutputPath) });
    return [{ id: started, status: "running", ...details }];
  }
  if (tool !== "TaskStop" && tool !== "KillShell") return undefined;
  return pathsOf(input.task_id, input.shell_id).map((id) => ({ id, status: "ended" }));
}

export function promptEvent(payload: Fields): HostEvent {
  const prompt = textOf(payload.prompt) ?? "";
  if (!prompt.startsWith("<task-notification>")) return { kind: "prompt", prompt, typed: true };
  const ended = prompt.split("</task-notification>").filter((notice) => /<status>(?!running)/.test(notice));
  const ids = ended.flatMap((notice) => /<task-id>([^<]+)<\/task-id>/.exec(notice)?.[1] ?? []);
  return { kind: "prompt", prompt, typed: false, jobs: ids.map((id) => ({ id, status: "ended" })) };
}

/** A stop lists the jobs that still run, so any other of the `known` ones has ended. */
export function stopEvent(payload: Fields, known: string[]): HostEvent {
  const event: HostEvent = { kind: "stop", repeated: payload.stop_hook_active === true };
  if (!Array.isArray(payload.background_tasks)) return event;
  const running = listOf(payload.background_tasks).filter(({ status }) => status === "running");
  const ended = known.filter((id) => !running.some((task) => task.id === id));
  return ended.length > 0 ? { ...event, jobs: ended.map((id) => ({ id, status: "ended" })) } : event;
}
