import { accessSync, constants, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { DiagnosticError, type Host, nearestName } from "@cuecard/core";
import type { CliContext } from "../settings.ts";

export function hostUnavailable(message: string, fix: string): DiagnosticError {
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
