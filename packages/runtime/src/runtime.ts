import { type Environment, type Handler, isRecord } from "@cuecard/core";
import type { Config } from "@cuecard/engine";
import {
  type BeforeCommit,
  endPluginProcesses,
  isCommitted,
  type PluginSources,
  type ProjectFiles,
  ProjectOpener,
  type Receipt,
  runTransaction,
  userConfigFile,
} from "@cuecard/engine/internal";
import { stampOf } from "@cuecard/files";
import {
  type Connection,
  HOST_DEFINITIONS,
  type HookAdapter,
  type HookRequest,
  type HostDefinition,
} from "@cuecard/hosts";
import { answerBadInput, type InputProblem } from "./bad-input.ts";
import { explainFailure, failingConversation, logFailure } from "./failure.ts";
import { findEventRoot, findProjectRoot, findRoot } from "./find-project.ts";
import type { Installation } from "./installation.ts";
import { noteSeen } from "./last-seen.ts";
import { type OpenOptions, openProject, type Project } from "./open-project.ts";
import { listTools } from "./tools.ts";

/** What came of a request. */
export interface Answer {
  /** What to print for the host. Undefined when there is nothing to say. */
  output: string | undefined;
  /** Set where the request was an event of a project. */
  project?: { root: string; isEnabled: boolean; wantsResident: boolean };
}

/** An answer that counts only if its changes were committed. See `Runtime.isCommitted`. */
export interface AnswerReceipt extends Receipt {
  root: string;
  output: string | undefined;
}

export interface AnswerOptions {
  /** Why the payload is not whole. */
  problem?: InputProblem | undefined;
  /** The time, in milliseconds since the epoch, past which others' plugins are not waited for. */
  deadline?: number;
  /** Called just before the event's changes are committed. */
  beforeCommit?(receipt: AnswerReceipt): void;
}

/** A request, with the host and the project that it is for. */
export interface Route {
  request: HookRequest;
  definition: HostDefinition;
  adapter: HookAdapter;
  root: string | undefined;
}

const render = (output: object | undefined): string | undefined => output && `${JSON.stringify(output)}\n`;

async function routeTo(definition: HostDefinition | undefined, request: HookRequest): Promise<Route | undefined> {
  const adapter = await definition?.adapter();
  if (!definition || adapter?.kind !== "hook") return undefined;
  const { started = request.cwd, current } = adapter.findDirectories(request);
  return { request, definition, adapter, root: findProjectRoot(started, current, request.env) };
}

/** Answers hosts' events. All state is in files, so any number of runtimes may serve a project at once. */
export class Runtime {
  readonly installation: Installation;
  readonly sources: PluginSources;
  readonly #projects: ProjectOpener;

  constructor(installation: Installation, isolate?: PluginSources["isolate"]) {
    const { plugins, bundled, importModule, hookFile } = installation;
    this.installation = installation;
    this.sources = { given: plugins, bundled, importModule, processFile: hookFile, ...(isolate && { isolate }) };
    this.#projects = new ProjectOpener(this.sources, stampOf(installation.hookFile));
  }

  /** The project at `root`. */
  open(root: string, options: OpenOptions): Promise<Project> {
    return openProject(this.installation, this.sources, this.#openFiles(root, options), options);
  }

  /** The project at `root`, as it would be under another config. */
  openWith(root: string, config: Config, options: OpenOptions): Promise<Project> {
    return openProject(this.installation, this.sources, this.#openFiles(root, options, config), options);
  }

  /** Answers one event of a host that runs a command for each. Undefined when there is nothing to print. */
  async handle(request: HookRequest): Promise<string | undefined> {
    const route = await this.route(request);
    return route && (await this.answer(route)).output;
  }

  /** Finds the host and the project of a request. Undefined where no hook host has that id. */
  async route(request: HookRequest): Promise<Route | undefined> {
    const named = await this.#findHost(request.host, request.cwd, request.env);
    const route = await routeTo(HOST_DEFINITIONS.find((each) => each.recognises?.(request)) ?? named, request);
    if (route?.root === undefined) return route;
    // A host that the config adds may be running a built-in one's entry. `answer` meets any failure here again.
    const project = await this.open(route.root, { env: request.env, dryRun: true }).catch(() => undefined);
    const added = project?.definitions.slice(HOST_DEFINITIONS.length).find((each) => each.recognises?.(request));
    return added ? routeTo(added, request) : route;
  }

  /** The second half of `handle`. It never throws. */
  async answer({ request, definition, adapter, root }: Route, options: AnswerOptions = {}): Promise<Answer> {
    // `doctor` asks this way whether an entry reaches cuecard.
    if (isRecord(request.payload) && request.payload.cuecard_probe === true) {
      return { output: JSON.stringify({ cuecard: this.installation.hookFile }) };
    }
    if (root === undefined) return { output: undefined };
    const { id } = definition.capabilities;
    try {
      const call = options.problem ? undefined : adapter.parse(request);
      const opening = { host: id, env: request.env, retry: call?.isStart === true, deadline: options.deadline };
      if (!call) {
        const project = await this.open(root, opening);
        const problem = options.problem ?? "unknown";
        return {
          output: project.config.enabled ? render(answerBadInput(project, adapter, request, problem)) : undefined,
        };
      }
      const { beforeCommit } = options;
      const save: BeforeCommit<object | undefined> | undefined =
        beforeCommit && ((output, receipt) => beforeCommit({ ...receipt, root, output: render(output) }));
      const { result, config } = await this.#run(definition, root, opening, call.conversation, call.handler, save);
      const project = config && { root, isEnabled: config.enabled, wantsResident: config.resident };
      return { output: render(result), ...(project && { project }) };
    } catch (error) {
      this.#logFailure(root, request.env, id, error);
      return { output: render(adapter.refuse(request, { decision: "ask", reason: explainFailure(error) })) };
    }
  }

  /** Whether the changes of an answer were committed, so that it must be given as it is and not worked out again. */
  isCommitted(receipt: AnswerReceipt, env: Environment): boolean {
    return isCommitted(this.#openFiles(receipt.root, { env }).store, receipt);
  }

  /** Attaches to a host in this process, for the project around `directory`. Gives what the host expects back. */
  async attach(host: string, directory: string, env: Environment, api: unknown): Promise<unknown> {
    const definition = await this.#findHost(host, directory, env);
    const adapter = await definition?.adapter();
    if (!definition || adapter?.kind !== "in-process") return undefined;
    const opening = { host, env, isInProcess: true };
    // The root is looked for each time, since the config may be added or removed while the host stays up.
    const logError = (error: unknown): undefined => this.#logFailure(findRoot(directory, env), env, host, error);
    const connection: Connection = {
      env,
      logError,
      run: async (conversation, handler, retry = false) => {
        const root = findEventRoot(directory, env);
        const run = root ? this.#run(definition, root, { ...opening, retry }, conversation, handler) : undefined;
        return (await run?.catch(logError))?.result;
      },
      tools: async () => {
        const root = findRoot(directory, env);
        const tools = root ? await this.open(root, opening).then(listTools).catch(logError) : undefined;
        return tools ?? [];
      },
    };
    return adapter.attach(connection, api as never);
  }

  /** Lets go of what is held in memory, and ends the plugins' processes. */
  async close(): Promise<void> {
    this.#projects.clear();
    await endPluginProcesses();
  }

  /** Every event of every host comes through here. It throws only if the adapter's own handler does. */
  async #run<Memory, Result>(
    { capabilities: host }: HostDefinition,
    root: string,
    opening: OpenOptions,
    conversation: string,
    handler: Handler<Memory, Result>,
    beforeCommit?: BeforeCommit<Result>,
  ): Promise<{ result: Result | undefined; config?: Project["config"] }> {
    try {
      const project = await this.open(root, { ...opening, conversation });
      const { config, stateDirectory } = project;
      if (!config.enabled || !stateDirectory) return { result: undefined, config };
      noteSeen(stateDirectory, host.id);
      return { result: await runTransaction(project, config, conversation, handler, beforeCommit), config };
    } catch (error) {
      const result = await handler(failingConversation(host, error));
      this.#logFailure(root, opening.env, host.id, error);
      return { result };
    }
  }

  /** A built-in host, or else one that the project around `directory` adds. */
  async #findHost(id: string, directory: string, env: Environment): Promise<HostDefinition | undefined> {
    const hasId = ({ capabilities }: HostDefinition): boolean => capabilities.id === id;
    const builtIn = HOST_DEFINITIONS.find(hasId);
    if (builtIn) return builtIn;
    const root = findRoot(directory, env);
    return root === undefined ? undefined : (await this.open(root, { env })).definitions.find(hasId);
  }

  #openFiles(root: string, { env, isTrusted = true }: OpenOptions, config?: Config): ProjectFiles {
    return this.#projects.open(root, { env, userFile: userConfigFile(env), isTrusted, config });
  }

  /** Logs an error of cuecard's own. It never throws. */
  #logFailure(root: string | undefined, env: Environment, host: string, error: unknown): undefined {
    try {
      logFailure(root && this.#openFiles(root, { env }).stateDirectory, host, error);
    } catch {
      // The failure is in finding the state directory.
    }
  }
}
