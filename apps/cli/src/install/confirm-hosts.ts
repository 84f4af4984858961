import type { CommandInput, Diagnostic, Host } from "@cuecard/core";
import type { Invocation } from "../cli-command.ts";

/** The ids of the hosts to install for: those named, else those detected, which a user at a terminal may change. */
export async function confirmHosts(
  question: string,
  offered: Host[],
  detected: Host[],
  input: CommandInput,
  invocation: Invocation,
): Promise<string[]> {
  const named = input.host as string[];
  if (named.length > 0) return named;
  const ticked = detected.map(({ id }) => id);
  if (!invocation.isInteractive || input.yes) return ticked;
  const { chooseSome } = await import("../prompts.ts");
  const options = offered.map(({ id, title }) => ({ value: id, label: title }));
  return chooseSome(question, options, ticked);
}

export function describeNoHost(place: string, command: string, offered: Host[]): Diagnostic {
  return {
    severity: "warning",
    code: "host_not_found",
    message: `No agent host was found ${place} or on PATH, so no hooks were installed.`,
    fix: `Run cuecard ${command} --host ID, with one of: ${offered.map(({ id }) => id).join(", ")}.`,
  };
}
