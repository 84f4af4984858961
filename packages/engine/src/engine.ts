import { realpathSync } from "node:fs";
import type {
  Action,
  Block,
  Diagnostic,
  EngineInput,
  Environment,
  EventInput,
  Host,
  Plugin,
  Reply,
} from "@cuecard/core";
import { type BoundCommand, bindCommands } from "./commands.ts";
import type { Config } from "./config/compiled-config.ts";
import { configMissing, findRoot } from "./config/find-config.ts";
import { check, type Explanation, explain, type Preview, preview } from "./dry-runs.ts";
import { silence } from "./event/handle-input.ts";
import { runTransaction } from "./event/run-transaction.ts";
import {
  allow,
  type BlockInput,
  type InjectOptions,
  inject,
  listAllowances,
  listInjected,
  withdraw,
} from "./inject.ts";
import { LIBRARY_HOST, LIBRARY_WRAPPER_TAGS } from "./library-host.ts";
import { checkEvent, checkOutgoing } from "./library-input.ts";
import { markersIn } from "./messages.ts";
import type { Project } from "./project.ts";
import { ProjectOpener } from "./project-files.ts";

/** A plugin with options of any type. */
export type AnyPlugin = Pick<Plugin, "name" | "apiVersion">;

export interface EngineOptions {
  /** Plugins as values. The config turns one on by its name; other names are loaded as packages or files. */
  plugins?: AnyPlugin[];
  /** What your loop can do. By default it takes context at every point, can ask, and has no cap. */
  host?: Partial<Host>;
  /** `files` is `.cuecard/` under the root, shared with the CLI and the hosts. `memory` writes nothing. */
  state?: "files" | "memory";
  /** Set when you serve the commands with `access: "tool"` to the model, so that blocks name them. */
  tools?: boolean;
  /** The shell words that run cuecard's CLI, where the model can run it. */
  cli?: string;
  /** The environment that plugins are given, and that shell commands are judged in. The default is the process's. */
  env?: Environment;
}

/** A request that is about to go to the model. */
export interface Outgoing {
  conversation: string;
  /** The default is the main agent. */
  agent?: string;
  /** In the shape of Anthropic's Messages, or of OpenAI's Chat Completions or Responses. */
  messages: readonly unknown[];
}

export interface OutgoingReply extends Reply {
  /** Add these to the history for good, then send. They fit all three shapes; usually there are none. */
  append: { role: "user"; content: string }[];
}

export interface Engine {
  readonly root: string;
  /** Runs the plugins on an event. Their faults, and those of config and state, come back in the reply. */
  handle(event: EventInput): Promise<Reply>;
  /** Looks at what the messages really hold, and gives whatever is missing. */
  outgoing(request: Outgoing): Promise<OutgoingReply>;
  /**
   * Splices a block into every conversation, or one, from its next event on. It stands until it is withdrawn or
   * expires.
   */
  inject(block: BlockInput, options?: InjectOptions): Promise<Block>;
  /** Removes a spliced block by its name or id. False if there was none. */
  withdraw(name: string, options?: { conversation?: string; all?: boolean }): Promise<boolean>;
  /** Lets writes to a path pass an `ask` for ten minutes. Call it only on the user's word. */
  allow(path: string): Promise<void>;
  /** What a new conversation would get. It changes no state. */
  preview(options?: { prompt?: string }): Promise<Preview>;
  /** What a tool call would meet in a new conversation. It changes no state. */
  explain(action: Partial<Action>): Promise<Explanation>;
  /** The problems of the config and the plugins. */
  check(): Promise<Diagnostic[]>;
  /** The commands of the plugins that are on. */
  commands(): Promise<BoundCommand[]>;
}

/** What the CLI also needs. It stays out of `Engine`, since programs may implement that by hand. */
export interface ProjectEngine extends Engine {
  /** Relative paths start at `cwd`, which is the root by default. */
  allow(path: string, options?: { cwd?: string }): Promise<void>;
  explain(action: Partial<Action>, options?: { cwd?: string }): Promise<Explanation>;
  /** The blocks that have been spliced in, each with its conversation if it is for only one. */
  injected(): (Block & { conversation?: string; byAgent?: true; until?: number })[];
  /** The paths that `allow` lets through now, each until a time in milliseconds since the epoch. */
  allowances(): { path: string; until: number }[];
}

/**
 * The engine of the project around `directory`, following its config as that changes. State is in files by default.
 * Throws a `DiagnosticError` (`config_missing`) where there is no config.
 */
export function openProject(directory: string, options: EngineOptions = {}): Engine {
  const root = findRoot(directory, { env: options.env ?? process.env });
  if (!root) throw configMissing(directory);
  return toEngine(makeLibraryProject(root, { state: "files", ...options }, undefined));
}

/**
 * An engine on a config given as a value. With no `config.plugins`, every plugin given is on with its defaults.
 * The root is the working directory, and state is in memory, by default.
 */
export function createEngine(options: EngineOptions & { config?: Config; root?: string } = {}): Engine {
  const plugins = Object.fromEntries((options.plugins ?? []).map(({ name }) => [name, null]));
  const root = realpathSync(options.root ?? ".");
  return toEngine(makeLibraryProject(root, { state: "memory", ...options }, { plugins, ...options.config }));
}

function makeLibraryProject(root: string, options: EngineOptions, config: Config | undefined): Project {
  const host = { ...LIBRARY_HOST, ...options.host };
  const given = Object.fromEntries((options.plugins ?? []).map((plugin) => [plugin.name, async () => plugin]));
  const sources: Project["sources"] = { given, importModule: (url) => import(url) };
  const env = options.env ?? process.env;
  return {
    ...new ProjectOpener(sources).open(root, { env, config, isTrusted: true, inMemory: options.state === "memory" }),
    sources,
    env,
    host,
    hosts: [host],
    wrapperTags: LIBRARY_WRAPPER_TAGS,
    runtimePaths: [],
    cli: () => options.cli,
    hasTools: () => options.tools === true,
  };
}

export function toEngine(project: Project): ProjectEngine {
  const answer = async (conversation: string, input: EngineInput): Promise<Reply> => {
    const config = await project.loadConfig({ retry: input.event?.kind === "start", conversation });
    if (!config.enabled) return silence();
    const { reasons: _, ...reply } = await runTransaction(project, config, conversation, ({ send }) => send(input));
    return reply;
  };
  return {
    root: project.root,
    async handle(input) {
      checkEvent(input);
      const { conversation, agent, ...event } = input;
      return answer(conversation, { event, ...(agent && { agent }) });
    },
    async outgoing({ conversation, agent, messages }) {
      checkOutgoing({ conversation, messages });
      const scan = { markers: markersIn(messages), settled: true };
      const reply = await answer(conversation, { scan, ...(agent && { agent }) });
      return { ...reply, append: reply.context ? [{ role: "user", content: reply.context.trimStart() }] : [] };
    },
    inject: (block, options) => inject(project, block, options),
    withdraw: async (name, options) => (await withdraw(project, name, options)).length > 0,
    allow: async (path, options) => void (await allow(project, [path], options?.cwd ?? project.root)),
    preview: (options) => preview(project, options?.prompt),
    injected: () => listInjected(project),
    allowances: () => listAllowances(project),
    explain: (action, options) => explain(project, action, options?.cwd ?? project.root),
    check: () => check(project),
    commands: async () => bindCommands(project, await project.loadConfig()),
  };
}
