import type { Argument, Command, CommandInput, CommandResult, Environment } from "@cuecard/core";
import type { Caller } from "@cuecard/engine";
import { HOSTS } from "@cuecard/hosts";
import { configMissing, type Project, Runtime } from "@cuecard/runtime";
import type { Output } from "./output.ts";

/** The CLI's own commands by their first word, each loaded only when it is asked for. */
export type OwnCommands = Record<string, () => Promise<{ default: CliCommand }>>;

/** One run of the CLI. */
export interface Invocation {
  runtime: Runtime;
  ownCommands: OwnCommands;
  version: string;
  /** Where it runs, after `-C`. */
  cwd: string;
  env: Environment;
  output: Output;
  /** Whether there is someone to answer a question. */
  isInteractive: boolean;
}

/** A command as the CLI serves it, its own or a plugin's. */
export interface CliCommand extends Omit<Command, "run" | "access"> {
  /** Its heading in help. */
  category: string;
  run(input: CommandInput, invocation: Invocation): Promise<CommandResult>;
}

/** It has no `choices`, since the config may add a host. */
export const hostArgument = (description: string): Argument => ({
  name: "host",
  placeholder: "ID",
  flag: true,
  description: `${description} One of: ${HOSTS.map(({ id }) => id).join(", ")}, or a host that the config adds.`,
});

/** The project around the working directory, as `host` meets it. Undefined where there is no config. It writes nothing. */
export async function findProject({ runtime, cwd, env }: Invocation, host?: string): Promise<Project | undefined> {
  const root = runtime.findRoot(cwd, env);
  return root === undefined ? undefined : runtime.open(root, { host, env, dryRun: true });
}

export async function requireProject(invocation: Invocation, host?: string): Promise<Project> {
  const project = await findProject(invocation, host);
  if (!project) throw configMissing(invocation.cwd);
  return project;
}

/** The same run, with the repository's code withheld as it is from the global entries. */
export function asGlobal(invocation: Invocation): Invocation {
  return { ...invocation, runtime: new Runtime(invocation.runtime.installation, undefined, "global") };
}

/** How a plugin's command is told about this run. */
export function describeCaller({
  cwd,
  output,
  isInteractive,
}: Invocation): Required<Omit<Caller, "confirm" | "invokedBy">> & Caller {
  const confirm = async (question: string): Promise<boolean> => (await import("./prompts.ts")).confirm(question);
  return { caller: "cli", cwd, json: output.json, progress: output.progress, ...(isInteractive && { confirm }) };
}
