import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment, HostTodo } from "@cuecard/core";
import { type HostEvent, parseStop } from "../shared/event-readers.ts";
import { asCount, asFields, asList, asText, defined, type Fields, parseLine, parseTodos } from "../shared/fields.ts";
import { describeToolCall } from "../shared/tools.ts";
import { configDirectory } from "./config-directory.ts";
import { isTyped, type ScheduleMemory } from "./machine-prompts.ts";
import { findPlanDirectories } from "./plan-directories.ts";
import { parseFailure, readResult } from "./tool-results.ts";
import { tools } from "./tools.ts";

/** What any payload may tell. */
export function readCommonFacts(payload: Fields, env: Environment): Omit<HostEvent, "kind"> {
  const home = configDirectory(env);
  const mode = asText(payload.permission_mode);
  const planMode = mode === undefined ? undefined : mode === "plan";
  return defined({
    cwd: asText(payload.cwd),
    planMode,
    planDirectories: findPlanDirectories(env.CLAUDE_PROJECT_DIR || asText(payload.cwd), env),
    window: asCount(asFields(payload.context_window).context_window_size),
    todos:
      payload.hook_event_name === "Stop" || payload.source === "compact" ? readSavedTasks(home, payload) : undefined,
  });
}

/**
 * The list that TaskCreate and TaskUpdate keep, a file for each task. A call tells only of its own task, so the list
 * is read when it is about to be needed, and those calls cost no hook.
 */
function readSavedTasks(home: string, payload: Fields): HostTodo[] | undefined {
  const conversation = asText(payload.session_id) ?? "";
  const directory = join(home, "tasks", conversation);
  if (!/^[\w-]+$/.test(conversation) || !existsSync(directory)) return undefined;
  try {
    const tasks = readdirSync(directory)
      .filter((name) => /^\d+\.json$/.test(name))
      .sort((one, other) => Number.parseInt(one, 10) - Number.parseInt(other, 10))
      .map((name) => parseLine(readFileSync(join(directory, name))));
    return parseTodos(tasks, "subject").filter(({ text }) => text !== "");
  } catch {
    return undefined;
  }
}

export function readToolEvent(name: string, payload: Fields): HostEvent {
  const tool = asText(payload.tool_name) ?? "";
  const input = asFields(payload.tool_input);
  const event = describeToolCall(tools, tool, input);
  if (name === "PreToolUse") return { ...event, kind: "before-tool" };
  if (name === "PostToolUseFailure") {
    const failure = event.action.command === undefined ? {} : parseFailure(asText(payload.error) ?? "");
    return { ...event, kind: "after-tool", succeeded: false, ...failure };
  }
  return { ...event, kind: "after-tool", succeeded: true, ...readResult(tool, input, asFields(payload.tool_response)) };
}

export function parsePromptEvent(payload: Fields, memory: Partial<ScheduleMemory>): HostEvent {
  const prompt = asText(payload.prompt) ?? "";
  if (!prompt.startsWith("<task-notification>")) return { kind: "prompt", prompt, typed: isTyped(prompt, memory) };
  const ended = prompt.split("</task-notification>").filter((notice) => /<status>(?!running)/.test(notice));
  const ids = ended.flatMap((notice) => /<task-id>([^<]+)<\/task-id>/.exec(notice)?.[1] ?? []);
  return { kind: "prompt", prompt, typed: false, jobs: ids.map((id) => ({ id, status: "ended" })) };
}

/** A stop lists the jobs that still run, so any other of the `known` ones has ended. */
export function parseStopEvent(payload: Fields, known: string[]): HostEvent {
  const event = parseStop(payload);
  if (!Array.isArray(payload.background_tasks)) return event;
  const running = asList(payload.background_tasks).filter(({ status }) => status === "running");
  const ended = known.filter((id) => !running.some((task) => task.id === id));
  return ended.length > 0 ? { ...event, jobs: ended.map((id) => ({ id, status: "ended" })) } : event;
}
