import type { Answer, Job } from "@cuecard/core";
import { limitOutput, readSavedOutput } from "../shared/command-output.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asFields, asList, asText, asTexts, defined, type Fields, parseTodos } from "../shared/fields.ts";

type ResultFacts = Omit<HostEvent, "kind">;

/** What Claude Code puts in the place of an answer that the user has skipped. */
const NO_ANSWER = "[No preference]";

/** What the result of a call that has succeeded tells. */
export function readResult(tool: string, input: Fields, response: Fields): ResultFacts {
  switch (tool) {
    case "TodoWrite":
      return { todos: parseTodos(input.todos, "content") };
    case "AskUserQuestion":
      return defined({ answers: parseAnswers(response) });
    case "ExitPlanMode":
      // A teammate's plan goes to its leader, and the user has not seen it.
      return response.awaitingLeaderApproval === true ? {} : defined({ approvedPlan: asText(response.filePath) });
    case "TaskStop":
    case "KillShell":
      return { jobs: asTexts(input.task_id, input.shell_id).map((id) => ({ id, status: "ended" })) };
    default:
      return readCommandResult(input, response);
  }
}

/** What the error of a failed command tells. Its first line has the exit code, if the command has run. */
export function parseFailure(error: string): ResultFacts {
  const [line = "", code] = /^Exit code (\d+)(?:\n|$)/.exec(error) ?? [];
  const output = limitOutput(error.slice(line.length));
  return code === undefined ? { output } : { output, exitCode: Number(code) };
}

function readCommandResult(input: Fields, response: Fields): ResultFacts {
  const job = parseStartedJob(input, response);
  if (job) return { jobs: [job] };
  if (typeof response.stdout !== "string") return {};

  const printed = response.isImage === true ? "" : asTexts(response.stdout, response.stderr).join("\n");
  // The payload has only the start of a long output.
  const output = readSavedOutput(asText(response.persistedOutputPath)) ?? limitOutput(printed);
  if (response.interrupted === true) return { output, succeeded: false };
  // Claude Code takes some other codes for a success too, such as grep's for no match, and does not say which it was.
  return response.returnCodeInterpretation === undefined ? { output, exitCode: 0 } : { output };
}

function parseStartedJob(input: Fields, response: Fields): Job | undefined {
  const id = asText(response.backgroundTaskId);
  if (!id) return undefined;
  const details = defined({ command: asText(input.command), output: asText(response.backgroundOutputPath) });
  return { id, status: "running", ...details };
}

function parseAnswers({ questions, answers, annotations, response, afkTimeoutMs }: Fields): Answer[] | undefined {
  // The dialog has closed by itself while the user was away.
  if (afkTimeoutMs !== undefined) return undefined;
  const found = Object.entries(asFields(answers)).flatMap(([question, choice]) => {
    const { notes, unanswered } = asFields(asFields(annotations)[question]);
    const isAnswered = unanswered === undefined && choice !== NO_ANSWER;
    const answer = asTexts(isAnswered && choice, notes).join("\n");
    return answer ? [{ question, answer }] : [];
  });
  // The user may also type one reply to all the questions.
  const asked = asTexts(...asList(questions).map(({ question }) => question)).join(" ");
  for (const answer of asTexts(response)) found.push({ question: asked, answer });
  return found.length > 0 ? found : undefined;
}
