import { limitOutput } from "../shared/command-output.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asFields, asList, asText, defined, type Fields, joinText } from "../shared/fields.ts";
import { describeCalls, listPaths } from "./tool-calls.ts";

type ResultFacts = Omit<HostEvent, "kind">;

const EXIT_ERROR = /^Command exited with code (\d+)$/;
/** The line that Cline puts before the output of a command that has failed. */
const EXIT_LINE = /^\[Command exited with code \d+\]\n?/;

/** The events for a call that has ended. The result of a tool that takes a list has an entry for each item. */
export function describeResults(tool: string, input: unknown, result: Fields, cwd: string): HostEvent[] {
  const entries = asList([result.output].flat());
  const calls = describeCalls(tool, tool === "read_files" ? keepReadPaths(input, entries) : input, cwd);
  return calls.flatMap((call, index): HostEvent[] => {
    const event = { kind: "after-tool", ...call } as const;
    if (result.isError === true) return [{ ...event, succeeded: false }];
    if (tool === "run_commands") return entries[index] ? [{ ...event, ...parseCommandResult(entries[index]) }] : [];
    const hasFailed = entries.length > 0 && entries.every(({ success }) => success === false);
    return [{ ...event, succeeded: !hasFailed, ...(tool === "ask_question" && parseAnswer(input, result)) }];
  });
}

/** Where only some of the files could be read, the event is of those. */
function keepReadPaths(input: unknown, entries: Fields[]): unknown {
  const read = listPaths(input).filter((_, index) => entries[index]?.success === true);
  return read.length > 0 ? read : input;
}

function parseCommandResult({ result, error, success }: Fields): ResultFacts {
  const text = asText(result) ?? "";
  if (success === true) return { succeeded: true, exitCode: 0, output: limitOutput(text) };
  const code = EXIT_ERROR.exec(asText(error) ?? "")?.[1];
  const exitCode = code === undefined ? undefined : Number(code);
  return { succeeded: false, output: limitOutput(text.replace(EXIT_LINE, "")), ...defined({ exitCode }) };
}

function parseAnswer(input: unknown, { output }: Fields): ResultFacts {
  const answer = joinText(output);
  return answer ? { answers: [{ question: asText(asFields(input).question) ?? "", answer }] } : {};
}
