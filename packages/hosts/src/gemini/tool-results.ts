import type { Answer } from "@cuecard/core";
import { limitOutput } from "../shared/command-output.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asFields, asList, asText, defined, type Fields, parseLine, parseTodos } from "../shared/fields.ts";

type ResultFacts = Omit<HostEvent, "kind">;

const WRAPPER_START = /^<untrusted_context[^>\n]*>\n/;
const WRAPPER_END = "\n</untrusted_context>";
const OUTPUT_LABEL = "Output: ";
const CANCELLED = /^Command was (?:automatically )?cancelled[^\n]*\n?/;
/** The lines that Gemini CLI adds after a command's output, each only where it applies. */
const STATUS_LINES =
  /(?:\nExit Code: (-?\d+))?(?:\nSignal: (\w+))?(?:\nBackground PIDs: [\d, ]+)?(?:\nProcess Group PGID: \d+)?$/;
const STATUS_SEARCH_LENGTH = 2000;
const APPROVED_PLAN = /^Plan approved\..*\n+The approved implementation plan is stored at: (.+)/;

/** What a tool's result tells. Gemini CLI gives hooks only the text that its model reads. */
export function parseResult(tool: string, input: Fields, result: string): ResultFacts {
  switch (tool) {
    case "run_shell_command":
      return parseCommandResult(unwrap(result));
    case "write_todos":
      return { todos: parseTodos(input.todos, "description") };
    case "ask_user":
      return defined({ answers: parseAnswers(input, unwrap(result)) });
    case "exit_plan_mode":
      return defined({ approvedPlan: APPROVED_PLAN.exec(unwrap(result))?.[1] });
    default:
      return {};
  }
}

function unwrap(result: string): string {
  const start = WRAPPER_START.exec(result)?.[0];
  const end = start === undefined ? -1 : result.lastIndexOf(WRAPPER_END);
  return end < 0 ? result : result.slice(start?.length, end);
}

function parseCommandResult(text: string): ResultFacts {
  if (CANCELLED.test(text)) return { output: limitOutput(text.replace(CANCELLED, "")), succeeded: false };
  // The command has gone to the background.
  if (!text.startsWith(OUTPUT_LABEL)) return {};

  const [status = "", code = "0", signal] = STATUS_LINES.exec(text.slice(-STATUS_SEARCH_LENGTH)) ?? [];
  const printed = text.slice(OUTPUT_LABEL.length, text.length - status.length);
  const output = printed === "(empty)" ? "" : limitOutput(printed);
  if (signal !== undefined && code === "0") return { output, succeeded: false };
  return { output, exitCode: Number(code), succeeded: code === "0" };
}

/** The result is JSON that has each answer under the index of its question. */
function parseAnswers(input: Fields, result: string): Answer[] | undefined {
  const answers = asFields(parseLine(result).answers);
  const found = asList(input.questions).flatMap(({ question }, index) => {
    const answer = asText(answers[index]);
    return answer ? [{ question: asText(question) ?? "", answer }] : [];
  });
  return found.length > 0 ? found : undefined;
}
