import { limitOutput } from "../shared/command-output.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asFields, asText, defined, type Fields, joinText } from "../shared/fields.ts";

/** The line that pi adds to the output of a command that has failed. */
const STATUS_LINE = /(?:^|\n\n)Command (?:exited with code (\d+)|aborted|timed out.*|terminated.*)$/;

/** What the result of a shell command tells. Only a command that has ended by itself has structured content. */
export function parseCommandResult({ content, structuredContent, isError }: Fields): Omit<HostEvent, "kind"> {
  const { output, exit_code: exitCode } = asFields(structuredContent);
  if (typeof exitCode === "number") return { output: limitOutput(asText(output) ?? ""), exitCode };

  const text = joinText(content);
  const status = isError === true ? STATUS_LINE.exec(text) : null;
  const printed = text.slice(0, status?.index);
  const code = status?.[1];
  return {
    output: printed === "(no output)" ? "" : limitOutput(printed),
    ...defined({ exitCode: code === undefined ? undefined : Number(code) }),
  };
}
