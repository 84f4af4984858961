import { resolve } from "node:path";
import type { Answer } from "@cuecard/core";
import { limitOutput, readSavedOutput } from "../shared/command-output.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asFields, asList, asText, asTexts, defined, type Fields, parseTodos } from "../shared/fields.ts";

type ResultFacts = Omit<HostEvent, "kind">;

const TRUNCATION_NOTE = /^\.\.\.output truncated\.\.\.\n\nFull output saved to: .*\n\n/;
const METADATA_START = "\n\n<shell_metadata>\n";
const APPROVED_PLAN = /^The plan at (.+) has been approved, you can now edit files\./;

/** What the result of a call tells. */
export function readResult(tool: string, args: Fields, result: Fields): ResultFacts {
  const metadata = asFields(result.metadata);
  switch (tool) {
    case "bash":
      return readCommandResult(asText(result.output) ?? "", metadata);
    case "todowrite":
      return { todos: parseTodos(args.todos, "content") };
    case "question":
      return defined({ answers: parseAnswers(args, metadata) });
    default:
      return {};
  }
}

/** The result of `plan_exit` does not name the plan. The message that OpenCode adds to the session for it does. */
export function findApprovedPlan(messages: Fields[], worktree: string): string | undefined {
  const parts = messages.flatMap((message) => asList(message.parts)).filter(({ synthetic }) => synthetic === true);
  const path = parts.flatMap(({ text }) => APPROVED_PLAN.exec(asText(text) ?? "")?.[1] ?? []).at(-1);
  return path && resolve(worktree, path);
}

function readCommandResult(text: string, { exit, outputPath }: Fields): ResultFacts {
  // The result has only the end of a long output.
  const output = readSavedOutput(asText(outputPath)) ?? limitOutput(unwrap(text));
  if (typeof exit === "number") return { output, exitCode: exit, succeeded: exit === 0 };
  // A command that was cut short has `null` for its code.
  return { output, succeeded: exit === undefined };
}

function unwrap(text: string): string {
  const end = text.endsWith("</shell_metadata>") ? text.lastIndexOf(METADATA_START) : -1;
  const printed = (end < 0 ? text : text.slice(0, end)).replace(TRUNCATION_NOTE, "");
  return printed === "(no output)" ? "" : printed;
}

/** Each question has a list of the options that were chosen. */
function parseAnswers({ questions }: Fields, { answers }: Fields): Answer[] | undefined {
  const choices: unknown[] = Array.isArray(answers) ? answers : [];
  const found = asList(questions).flatMap(({ question }, index) => {
    const answer = asTexts(...[choices[index]].flat()).join(", ");
    return answer ? [{ question: asText(question) ?? "", answer }] : [];
  });
  return found.length > 0 ? found : undefined;
}
