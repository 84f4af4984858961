import { spawn } from "node:child_process";
import { accessSync, constants, readFileSync } from "node:fs";
import { constants as system } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { DiagnosticError, type Host, nearestName } from "@cuecard/core";
import type { CliContext } from "../settings.ts";

function hostUnavailable(message: string, fix: string): DiagnosticError {
  return new DiagnosticError({ code: "dispatch_host_unavailable", message, fix });
}

/** The host with this id. */
export function namedHost(id: string, hosts: Host[]): Host {
  const host = hosts.find((candidate) => candidate.id === id);
  if (host) return host;
  const ids = hosts.map((candidate) => candidate.id);
  const nearest = nearestName(id, ids);
  throw hostUnavailable(`There is no host ${id}.`, nearest ? `Did you mean ${nearest}?` : `Use ${ids.join(", ")}.`);
}

/** The command line of the host that was named; else of the first on PATH, those set up in the project coming first. */
export function launchWords(named: Host | undefined, { root, hosts }: CliContext): string[] {
  const candidates = named ? [named] : [...hosts.filter((host) => isSetUp(root, host)), ...hosts];
  for (const { launch: [program, ...args] = [] } of candidates) {
    const path = program && findProgram(program);
    if (path) return [path, ...args];
  }
  const message = named ? `${named.title} is not on PATH.` : "No host is on PATH.";
  throw hostUnavailable(
    message,
    "Install it, choose another with --host, or use --print and start the agent yourself.",
  );
}

/** Gives the terminal to the host until it ends, and returns its exit code. */
export function runHost(
  [program = "", ...args]: string[],
  prompt: string,
  { cwd, variables, json }: { cwd: string; variables: NodeJS.ProcessEnv; json: boolean },
): Promise<number> {
  // A leading space keeps the prompt from being read as a flag, or as the name of a file to attach.
  const child = spawn(program, [...args, prompt.replace(/^(?=[-@])/, " ")], {
    cwd,
    env: { ...process.env, ...variables },
    // Under --json, stdout holds one document and nothing else.
    stdio: ["inherit", json ? 2 : "inherit", "inherit"],
  });
  // The terminal sends Ctrl-C to the host as well, and it is the host's to answer.
  const leaveToHost = (): void => undefined;
  const passOn = (): void => void child.kill();
  process.on("SIGINT", leaveToHost).on("SIGTERM", passOn);
  return new Promise<number>((done, fail) => {
    child.on("error", ({ message }) =>
      fail(hostUnavailable(`The host did not start: ${message}.`, `Start it in ${cwd}.`)),
    );
    child.on("exit", (code, signal) => done(code ?? 128 + system.signals[signal ?? "SIGTERM"]));
  }).finally(() => process.off("SIGINT", leaveToHost).off("SIGTERM", passOn));
}

function isSetUp(root: string, host: Host): boolean {
  return host.hookFiles.some((file) => {
    try {
      return readFileSync(join(root, file), "utf8").includes("cuecard");
    } catch {
      return false;
    }
  });
}

function findProgram(name: string): string | undefined {
  // A `.cmd` wrapper would need a shell, which would read the prompt as a command.
  const file = process.platform === "win32" ? `${name}.exe` : name;
  const paths = (process.env.PATH ?? "").split(delimiter).map((directory) => resolve(directory, file));
  return paths.find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}
