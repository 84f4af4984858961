import {
  type Argument,
  type Command,
  type CommandInput,
  type CommandResult,
  DiagnosticError,
  type Host,
} from "@cuecard/core";
import type { Caller } from "@cuecard/engine";
import { configMissing, findRoot, type Project } from "@cuecard/engine/internal";
import { type Installation, openInstalled } from "@cuecard/hooks";
import { HOSTS } from "@cuecard/hosts";
import type { Output } from "./output.ts";

/** One run of the CLI. */
export interface Invocation {
  installation: Installation;
  version: string;
  /** Where it runs, after `-C`. */
  cwd: string;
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

export const HOST_IDS: string[] = HOSTS.map(({ id }) => id);

export const hostArgument = (description: string): Argument => ({
  name: "host",
  placeholder: "ID",
  flag: true,
  choices: HOST_IDS,
  description,
});

export function hostNamed(id: string): Host {
  const host = HOSTS.find((each) => each.id === id);
  if (host) return host;
  throw new DiagnosticError({
    code: "usage",
    message: `There is no host ${id}.`,
    fix: `Use one of: ${HOST_IDS.join(", ")}.`,
  });
}

/** The project around the working directory, as `host` meets it. Undefined where there is no config. */
export function findProject({ installation, cwd }: Invocation, host = "claude-code"): Project | undefined {
  const root = findRoot(cwd);
  return root === undefined ? undefined : openInstalled(installation, root, hostNamed(host));
}

export function requireProject(invocation: Invocation, host?: string): Project {
  const project = findProject(invocation, host);
  if (!project) throw configMissing(invocation.cwd);
  return project;
}

/** How a plugin's command is told about this run. */
export function callerOf({
  cwd,
  output,
  isInteractive,
}: Invocation): Required<Omit<Caller, "confirm" | "invokedBy">> & Caller {
  const confirm = async (question: string): Promise<boolean> => (await import("./prompts.ts")).confirm(question);
  return { caller: "cli", cwd, json: output.json, progress: output.progress, ...(isInteractive && { confirm }) };
}
