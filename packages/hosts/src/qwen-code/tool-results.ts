import { join, resolve } from "node:path";
import type { Answer, Environment } from "@cuecard/core";
import { limitOutput } from "../shared/command-output.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asFields, asList, asText, defined, type Fields, joinText, parseTodos } from "../shared/fields.ts";
import { readSettings } from "./settings.ts";
import { findConfigDirectory } from "./user-files.ts";

type ResultFacts = Omit<HostEvent, "kind">;

const OUTPUT_START = /^Directory: .*\nOutput: /m;
const ERROR_LABEL = "\nError: ";
const EXIT_LABEL = "\nExit Code: ";

/** What the result of a call tells, whether it has succeeded or failed. */
export function readResult(payload: Fields, root: string, env: Environment): ResultFacts {
  const input = asFields(payload.tool_input);
  const text = asText(payload.error) ?? joinText(asFields(payload.tool_response).llmContent);
  switch (payload.tool_name) {
    case "run_shell_command":
      return parseCommandResult(text.replace(`Command: ${asText(input.command)}\n`, ""));
    case "todo_write":
      return payload.error === undefined ? { todos: parseTodos(input.todos, "content") } : {};
    case "ask_user_question":
      return defined({ answers: parseAnswers(input, text) });
    case "exit_plan_mode":
      return text.startsWith("User approved.") ? { approvedPlan: findPlanFile(payload, root, env) } : {};
    default:
      return {};
  }
}

/** The text has the labelled lines Directory, Output, Error and Exit Code. A command in the background has none. */
function parseCommandResult(text: string): ResultFacts {
  const start = OUTPUT_START.exec(text);
  const exitAt = text.lastIndexOf(EXIT_LABEL);
  if (!start || exitAt < 0) return {};
  const printed = text.slice(start.index + start[0].length, text.lastIndexOf(ERROR_LABEL, exitAt));
  const output = printed === "(empty)" ? "" : limitOutput(printed);
  // A command that a signal has ended has "(none)" for its code.
  const exitCode = Number.parseInt(text.slice(exitAt + EXIT_LABEL.length), 10);
  return Number.isNaN(exitCode) ? { output, succeeded: false } : { output, exitCode, succeeded: exitCode === 0 };
}

/** Each answer follows its question's header in bold, and may have several lines. */
function parseAnswers({ questions }: Fields, text: string): Answer[] | undefined {
  const found: Answer[] = [];
  let rest = text;
  for (const [index, { header, question }] of [...asList(questions).entries()].reverse()) {
    const label = `\n**${asText(header) || `Question ${index + 1}`}**: `;
    const start = rest.lastIndexOf(label);
    if (start < 0) continue;
    found.unshift({ question: asText(question) ?? "", answer: rest.slice(start + label.length) });
    rest = rest.slice(0, start);
  }
  return found.length > 0 ? found : undefined;
}

/** Qwen Code saves an approved plan by itself, under the session's id. */
function findPlanFile(payload: Fields, root: string, env: Environment): string {
  const chosen = asText(readSettings(root, env)("plansDirectory"))?.trim();
  const directory = chosen ? resolve(root, chosen) : join(findConfigDirectory(env), "plans");
  return join(directory, `${payload.session_id}.md`);
}
