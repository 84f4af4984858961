import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DiagnosticError, type Environment, type Host, nearestName } from "@cuecard/core";
import { findProgram } from "./environment.ts";

export interface HostSearch {
  root: string;
  hosts: Host[];
  env: Environment;
}

export interface LaunchOptions {
  cwd: string;
  env: Environment;
  /** Sends the host's output to stderr, since under `--json` stdout holds one document and nothing else. */
  json: boolean;
}

function hostUnavailable(message: string, fix: string): DiagnosticError {
  return new DiagnosticError({ code: "host_unavailable", message, fix });
}

/** The host with this id. Throws `host_unavailable` if there is none. */
export function findHost(id: string, hosts: Host[]): Host {
  const host = hosts.find((candidate) => candidate.id === id);
  if (host) return host;
  const ids = hosts.map((candidate) => candidate.id);
  const nearest = nearestName(id, ids);
  throw hostUnavailable(`There is no host ${id}.`, nearest ? `Did you mean ${nearest}?` : `Use ${ids.join(", ")}.`);
}

/**
 * The words that start `named`, or else the first host on PATH, preferring those that are set up in the project.
 * Throws `host_unavailable` if there is none.
 */
export function findHostCommand(named: Host | undefined, { root, hosts, env }: HostSearch): string[] {
  const candidates = named ? [named] : [...hosts.filter((host) => isSetUp(root, host)), ...hosts];
  for (const { launch: [program, ...args] = [] } of candidates) {
    // A `.cmd` wrapper would need a shell, which would read the prompt as a command.
    const path = program && findProgram(process.platform === "win32" ? `${program}.exe` : program, env);
    if (path) return [path, ...args];
  }
  const message = named ? `${named.title} is not on PATH.` : "No host is on PATH.";
  const fix = "Install it, choose another with --host, or use --print and start the agent yourself.";
  throw hostUnavailable(message, fix);
}

/** Starts a host on a prompt, gives it the terminal until it ends, and returns its exit code. */
export function launchHost(command: string[], prompt: string, { cwd, env, json }: LaunchOptions): Promise<number> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const { signals } = process.getBuiltinModule("node:os").constants;
  const [program = "", ...args] = command;
  // A leading space keeps the prompt from being read as a flag, or as the name of a file to attach.
  const text = prompt.replace(/^(?=[-@])/, " ");
  const child = spawn(program, [...args, text], { cwd, env, stdio: ["inherit", json ? 2 : "inherit", "inherit"] });
  // The terminal sends Ctrl-C to the host as well, and it is the host's to answer.
  const leaveToHost = (): void => undefined;
  const passOn = (): void => void child.kill();
  process.on("SIGINT", leaveToHost).on("SIGTERM", passOn);
  const ended = new Promise<number>((resolve, reject) => {
    child.on("error", (error) =>
      reject(hostUnavailable(`The host did not start: ${error.message}.`, `Start it in ${cwd}.`)),
    );
    child.on("exit", (code, signal) => resolve(code ?? 128 + signals[signal ?? "SIGTERM"]));
  });
  return ended.finally(() => process.off("SIGINT", leaveToHost).off("SIGTERM", passOn));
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
