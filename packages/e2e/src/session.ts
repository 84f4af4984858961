import { dirname } from "node:path";
import { messageOf } from "@cuecard/core";
import { findWorktree } from "@cuecard/files";
import type { ModelRequest, Step } from "./calls.ts";
import type { Controls } from "./drivers/driver.ts";
import { drivers, type HostId } from "./drivers/index.ts";
import { proxyEnvironment, scratchEnvironment } from "./environment.ts";
import { type HostProcess, startProcess } from "./host-process.ts";
import { install } from "./install.ts";
import { serveModel } from "./model-server.ts";
import { openNetwork } from "./network.ts";
import { Script } from "./script.ts";
import { waitFor } from "./wait.ts";

export interface SessionOptions {
  /** Where the host is started. Its worktree is trusted, and so are the hooks there. */
  cwd: string;
  /** A scratch directory for the host's home. */
  home: string;
  /** Added to the host's otherwise empty environment. */
  env?: Record<string, string>;
  /** Runs Codex's commands in its workspace-write sandbox. */
  sandbox?: boolean;
}

/** A real host that talks to the scripted model. */
export interface Session extends Pick<Controls, "resume" | "clear" | "fork" | "rewind"> {
  /** Types a prompt, which the model answers with `steps` and then "done". Gives the requests of that turn. */
  prompt(text: string, steps?: Step[], options?: { planMode?: boolean }): Promise<ModelRequest[]>;
  /** Compacts on request where that can be asked for; else in a turn of its own, by filling the window. */
  compact(): Promise<void>;
  /** Every request so far. */
  requests: ModelRequest[];
  /** What the host has asked the user, who said no each time. */
  questions: string[];
  /** The lines that the host has printed. */
  output: string[];
  close(): Promise<void>;
}

export async function openSession(id: HostId, { cwd, home, env, sandbox = false }: SessionOptions): Promise<Session> {
  const driver = drivers[id];
  const bin = await install(id, driver.packages);
  const network = await openNetwork();
  const script = new Script();
  const model = serveModel(network.listener, script, { ...driver, translate: (call) => driver.translate(call, cwd) });
  const baseEnv = {
    ...scratchEnvironment(home),
    ...(!network.isolated && proxyEnvironment(model.url)),
    PWD: cwd,
    ...env,
  };
  const processes: HostProcess<never>[] = [];
  const questions: string[] = [];
  const output: string[] = [];
  const log = (line: string): void => void output.push(line);

  function start<Message>(argv: string[], hostEnv: Record<string, string>): HostProcess<Message> {
    const started = startProcess<Message>([...network.enter, ...argv], { cwd, env: { ...baseEnv, ...hostEnv }, log });
    processes.push(started as HostProcess<never>);
    return started;
  }

  async function close(): Promise<void> {
    await Promise.all(processes.map((started) => started.kill()));
    model.close();
    network.close();
  }

  /** Runs `action`, and makes a failure say what the host printed last. */
  async function explained<T>(action: () => Promise<T>): Promise<T> {
    try {
      return await action();
    } catch (error) {
      const tail = output.slice(-15).map((line) => line.slice(0, 500));
      throw new Error(`${id}: ${messageOf(error)}\n${tail.join("\n")}`, { cause: error });
    } finally {
      model.rethrow();
    }
  }

  const asked = (question: string): void => void questions.push(question);
  const stage = {
    bin,
    home,
    cwd,
    trusted: foldersToTrust(cwd),
    modelUrl: model.url,
    sandbox,
    start,
    connect: network.connect,
    log,
    asked,
  };
  const controls = await explained(() => driver.open(stage)).catch(async (error: unknown) => {
    await close();
    throw error;
  });

  function play(steps: Step[], action: () => Promise<void>): Promise<ModelRequest[]> {
    return explained(async () => {
      const first = script.requests.length;
      script.load(steps);
      await action();
      await waitFor("the host to ask for the remaining steps", () => script.played, 30_000);
      await controls.settle?.();
      if (script.requests.length === first) throw new Error("The host sent its model nothing.");
      return script.requests.slice(first);
    });
  }

  return {
    ...controls,
    prompt: (text, steps = [], { planMode = false } = {}) => play(steps, () => controls.prompt(text, planMode)),
    async compact() {
      const requests = await (controls.compact
        ? play([], controls.compact)
        : play(["overflow", { shell: "true" }], () => controls.prompt("Fill the window.", false)));
      if (!requests.some(({ agent }) => agent === "summary")) throw new Error(`${id} did not compact.`);
    },
    requests: script.requests,
    questions,
    output,
    close,
  };
}

function foldersToTrust(cwd: string): string[] {
  const worktree = findWorktree(cwd);
  return [...new Set(worktree ? [cwd, worktree.root, dirname(worktree.commonDirectory)] : [cwd])];
}
