import type { Diagnostic } from "./diagnostic.ts";
import type { Event } from "./event.ts";
import type { Host } from "./host.ts";

/** One JSON value that belongs to a plugin. */
export interface Slot {
  /** A copy of the value; undefined until one is set. The type is the caller's claim, and is not checked. */
  get<T>(): T | undefined;
  /** Replaces the value. `undefined` removes it. */
  set(value: unknown): void;
}

/**
 * A plugin's own files of JSON, one for each key, for what is too large or too private for a slot that every event
 * reads. A record is read only when it is opened. It stays out of git, only its owner can read it, and it lasts until
 * the plugin sets it to `undefined`.
 */
export interface Records {
  /** A key is any text of up to 36 characters, or up to 200 of `a-z`, `0-9`, `-` and `_`. */
  open(key: string): Slot;
  /** The records that were saved before this event, with the time of their last change in milliseconds. */
  list(): { key: string; changedAt: number }[];
}

/** Environment variables by name. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** A plugin's state, committed with the ledger in one transaction an event. */
export interface State {
  /** One agent's, until a compaction or a rewind. */
  context: Slot;
  /** Shared by a conversation's agents. It expires with the conversation's ledger. */
  conversation: Slot;
  /** Users' data: shared by every conversation and command in the worktree, and never dropped. */
  worktree: Slot;
}

/** All the state that cuecard gives a hook. */
export interface FullState extends State {
  /** Shared by every conversation and command in the worktree. */
  records: Records;
  /** Users' data that all the clone's worktrees share. A hook only reads it; a command has `transactClone`. */
  clone: Pick<Slot, "get">;
}

/** A plugin's `worktree` state in another worktree of the clone. */
export interface OtherWorktree {
  /** Tells it from an earlier or a later worktree at the same path. */
  id: string;
  /** The absolute path of the project's root there. */
  root: string;
  /** Whether the worktree has been removed. Its state is kept. */
  isRemoved: boolean;
  value: unknown;
}

/** The least that a plugin is told in every hook and command. */
export interface ProjectContext<Options> {
  options: Options;
  /** The absolute, real path of the directory that holds the config. */
  root: string;
  /** The absolute directory that the agent or the user is in. */
  cwd: string;
  /** The absolute path of `.cuecard/`, which may not exist yet. Left out when state is in memory alone. */
  stateDirectory?: string;
  /** An absolute directory for this plugin's caches, which may be deleted at any time. It may not exist yet. */
  cacheDirectory?: string;
  /** Every known host, for what concerns them all, such as their hook files. */
  hosts: Host[];
  /** The absolute paths of cuecard's own files: config, blocks' files, state, launcher, and the plugins' code. */
  ownPaths(): string[];
}

/** All that cuecard tells a plugin in every hook and command. Only cuecard builds one, so it may gain members. */
export interface FullProjectContext<Options> extends ProjectContext<Options> {
  /** The environment of the hook or command. Use it and not `process.env`, since one process may serve many events. */
  env: Environment;
  /** The other worktrees in which this plugin has state. It reads files in each, so do not call it at every event. */
  readOtherWorktrees(): OtherWorktree[];
}

/**
 * The least that a plugin's hooks are given. A program may build one by hand, so it never gains a required member.
 * When two events race, the loser's hooks run again on the winner's state, so keep effects to `state` and caches.
 */
export interface Context<Options> extends ProjectContext<Options> {
  event: Event;
  host: Host;
  state: State;
  /** True under `preview`, `explain` and `doctor`, which throw the state away. */
  dryRun: boolean;
  /** The most tokens that cuecard may hold in this context, and how many it holds now. */
  budget: { limit: number; used: number };
  /** Whether this agent's context holds a version of this plugin's block. */
  holds(blockId: string): boolean;
  /** The shell words that run cuecard's CLI in this project, such as `cuecard`; undefined where there is no CLI. */
  cli(): string | undefined;
  /** Whether commands with `access: "tool"` are offered to this agent as tools. */
  hasTools(): boolean;
  /** Logs a diagnostic and shows it to the user, once a conversation. */
  report(diagnostic: Diagnostic): void;
}

/** All that cuecard gives a hook. Only cuecard builds one, so it may gain members. */
export interface FullContext<Options> extends Context<Options>, FullProjectContext<Options> {
  state: FullState;
}
