import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Environment, type Handler, isRecord } from "@cuecard/core";
import type { Config } from "@cuecard/engine";
import {
  type BeforeCommit,
  endPluginProcesses,
  findCloneState,
  isCommitted,
  type PluginSources,
  type ProjectFiles,
  ProjectOpener,
  type Receipt,
  runTransaction,
  userConfigFile,
} from "@cuecard/engine/internal";
import { findWorktree, stampOf } from "@cuecard/files";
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
import { globalLauncherPath, type Scope } from "./global-directory.ts";
import type { Installation } from "./installation.ts";
import { noteSeen } from "./last-seen.ts";
import { loadHosts } from "./load-hosts.ts";
import { type OpenOptions, openProject, type Project, withholdsCode } from "./open-project.ts";
import { getLoadedEntries, mayHaveOwnEntry } from "./project-entries.ts";
import { isCloneTrusted } from "./trust.ts";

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
  /** The process of the host, where that is known. */
  hostPid?: number;
  /** Called just before the event's changes are committed. */
  beforeCommit?(receipt: AnswerReceipt): void;
}

/** A request, with the host and the project that it is for. */
export interface Route {
  request: HookRequest;
  definition: HostDefinition;
  adapter: HookAdapter;
  root: string | undefined;
  /** The project's files, where they were opened to find the host. */
  files?: ProjectFiles;
}

function render(output: object | undefined): string | undefined {
  const lines = output && [output].flat().map((item) => `${JSON.stringify(item)}\n`);
  return lines?.join("");
}

/** Answers hosts' events. All state is in files, so any number of runtimes may serve a project at once. */
export class Runtime {
  readonly installation: Installation;
  readonly sources: PluginSources;
  /** The global entries serve only repositories, and run the code of only those that the user trusts. */
  readonly scope: Scope;
  readonly #projects: ProjectOpener;

  constructor(installation: Installation, isolate?: PluginSources["isolate"], scope: Scope = "project") {
    const { plugins, bundled, importModule, hookFile } = installation;
    this.installation = installation;
    this.scope = scope;
    this.sources = { given: plugins, bundled, importModule, processFile: hookFile, ...(isolate && { isolate }) };
    this.#projects = new ProjectOpener(this.sources, stampOf(installation.hookFile));
  }

  /** The root of the project around `directory`. */
  findRoot(directory: string, env: Environment): string | undefined {
    return this.#ifServed(findRoot(directory, env));
  }

  /** The project at `root`. */
  open(root: string, options: OpenOptions): Promise<Project> {
    const opening = { ...options, isTrusted: this.#isTrusted(root, options) };
    return openProject(this.installation, this.sources, options.files ?? this.#openFiles(root, opening), opening);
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
    const route = await this.#routeTo(HOST_DEFINITIONS.find((each) => each.recognises?.(request)) ?? named, request);
    if (route?.root === undefined) return route;
    try {
      // A host that the config adds may be running a built-in one's entry.
      const files = this.#openFiles(route.root, { env: request.env });
      const { hosts } = await files.loadConfig({ dryRun: true });
      const { definitions } = await loadHosts(hosts, this.sources);
      const added = definitions.slice(HOST_DEFINITIONS.length).find((each) => each.recognises?.(request));
      return added ? this.#routeTo(added, request) : { ...route, files };
    } catch {
      return route; // `answer` meets the failure again, and reports it.
    }
  }

  /** The second half of `handle`. It never throws. */
  async answer(route: Route, options: AnswerOptions = {}): Promise<Answer> {
    const { request, definition, adapter, root } = route;
    // `doctor` asks this way whether an entry reaches cuecard.
    if (isRecord(request.payload) && request.payload.cuecard_probe === true) {
      return { output: JSON.stringify({ cuecard: this.installation.hookFile }) };
    }
    if (root === undefined) return { output: undefined };
    const { id } = definition.capabilities;
    try {
      const call = options.problem ? undefined : adapter.parse(request);
      const opening = {
        host: id,
        env: request.env,
        retry: call?.isStart === true,
        deadline: options.deadline,
        hostPid: options.hostPid,
        files: route.files,
      };
      if (!call) {
        const project = await this.open(root, opening);
        const problem = options.problem ?? "unknown";
        return {
          output: project.config.enabled ? render(answerBadInput(project, adapter, request, problem)) : undefined,
        };
      }
      const left = await this.#leaveToOtherEntry(route, root, opening, call.conversation);
      if (left) return left;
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
    const logError = (error: unknown): undefined => this.#logFailure(this.findRoot(directory, env), env, host, error);
    const isSuperseded = this.#noteLoaded(definition, directory);
    const connection: Connection = {
      env,
      logError,
      ...(isSuperseded && { isSuperseded }),
      run: async (conversation, handler, retry = false) => {
        const root = isSuperseded?.() ? undefined : this.#ifServed(findEventRoot(directory, env));
        const run = root ? this.#run(definition, root, { ...opening, retry }, conversation, handler) : undefined;
        return (await run?.catch(logError))?.result;
      },
      tools: async () => {
        const root = isSuperseded?.() ? undefined : this.findRoot(directory, env);
        const { listTools } = await import("./tools.ts");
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

  #isTrusted(root: string, { env, isTrusted }: OpenOptions): boolean {
    return isTrusted ?? (this.scope === "project" || isCloneTrusted(root, env));
  }

  #ifServed(root: string | undefined): string | undefined {
    return this.scope === "global" && root !== undefined && !findWorktree(root) ? undefined : root;
  }

  async #routeTo(definition: HostDefinition | undefined, request: HookRequest): Promise<Route | undefined> {
    const adapter = await definition?.adapter();
    if (!definition || adapter?.kind !== "hook") return undefined;
    const { started = request.cwd, current } = adapter.findDirectories(request);
    return { request, definition, adapter, root: this.#ifServed(findProjectRoot(started, current, request.env)) };
  }

  /** With both a project's entry and the global one, only one answers. Gives silence where that is the other. */
  async #leaveToOtherEntry(
    { request, definition }: Route,
    root: string,
    opening: OpenOptions,
    conversation: string,
  ): Promise<Answer | undefined> {
    const named = HOST_DEFINITIONS.filter(({ capabilities }) => capabilities.id === request.host);
    const isGlobal = this.scope === "global";
    const mayHaveOther = isGlobal
      ? mayHaveOwnEntry(root, [definition, ...named])
      : existsSync(globalLauncherPath(request.env));
    const cloneState = mayHaveOther ? findCloneState(root) : undefined;
    if (!cloneState) return undefined;
    // `#run` meets any failure here again.
    const project = await this.open(root, { ...opening, conversation }).catch(() => undefined);
    if (!project?.config.enabled) return undefined;

    const { config } = project;
    const isPartial = isGlobal && (withholdsCode(config) || config.plugins.some(({ failure }) => failure));
    const { claimEvent } = await import("./claim-event.ts");
    const inTurn = definition.runsUserHooksFirst ? { isStart: opening.retry === true } : undefined;
    const event = { directory: join(cloneState, "events"), conversation, payload: request.payload, inTurn };
    if (await claimEvent(event, isPartial ? "partial" : this.scope)) return undefined;
    return { output: undefined, project: { root, isEnabled: true, wantsResident: config.resident } };
  }

  /** Notes that a project's entry has been loaded. The global entry is given the test for that instead. */
  #noteLoaded(definition: HostDefinition, directory: string): (() => boolean) | undefined {
    const loaded = getLoadedEntries();
    const key = `${definition.capabilities.id} ${directory}`;
    if (this.scope === "project") return void loaded.add(key);
    // A host that loads its plugins again may have lost the project's entry meanwhile.
    if (!mayHaveOwnEntry(directory, [definition])) loaded.delete(key);
    return () => loaded.has(key);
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
    const root = this.findRoot(directory, env);
    return root === undefined ? undefined : (await this.open(root, { env })).definitions.find(hasId);
  }

  #openFiles(root: string, options: OpenOptions, config?: Config): ProjectFiles {
    const { env } = options;
    const isTrusted = this.#isTrusted(root, options);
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
