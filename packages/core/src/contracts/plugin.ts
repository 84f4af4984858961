import type { Action, Objection, Verdict } from "./action.ts";
import type { Block } from "./block.ts";
import type { Command, FullCommand } from "./command.ts";
import type { Context, FullContext } from "./context.ts";
import type { Diagnostic } from "./diagnostic.ts";
import type { EventKind } from "./event.ts";
import type { MaybePromise } from "./json.ts";

export interface SchemaIssue {
  readonly message: string;
  readonly path?: ReadonlyArray<PropertyKey | { readonly key: PropertyKey }> | undefined;
}

/** The part of Standard Schema that cuecard calls. zod, Valibot and ArkType all fit it. */
export interface Schema<Output> {
  readonly "~standard": {
    readonly validate: (
      value: unknown,
    ) => MaybePromise<
      { readonly value: Output; readonly issues?: undefined } | { readonly issues: ReadonlyArray<SchemaIssue> }
    >;
  };
}

/**
 * Which events a plugin is loaded for. `start`, `compacted`, an agent's first event and the first after a change
 * of config match every filter.
 */
export interface Filter {
  /** The default is every kind. */
  events?: EventKind[];
  /** Globs, relative to the root. A tool event matches only if its action names a path that fits one. */
  paths?: string[];
  /** Globs for the files whose content the guard keeps from the model. If it fails, a read of one becomes `ask`. */
  secrets?: string[];
}

/** What a plugin adds to `cuecard status` for one worktree. */
export interface StatusReport {
  /** Short lines for a person. A line that several worktrees give is shown once. */
  lines?: string[];
  /** Plain JSON, which `--json` gives under the plugin's name. */
  data?: object;
  /** What conversations are working on, in one line for each. */
  tasks?: { conversation: string; text: string }[];
}

/** A block source: a plain object, the module's default export. Each hook has two seconds. */
export interface Plugin<Options = unknown> {
  /** Letters, digits, dots, dashes and underscores. It is stored in markers and state, so choose it to last. */
  name: string;
  apiVersion: 1;
  /** One sentence, for `cuecard plugins`. */
  description?: string;
  /** The diagnostic codes that it gives, each with one sentence on what it means. */
  codes?: Record<string, string>;
  /** Validates the options in config, which are `{}` when none are given. A function keeps the library off hooks. */
  options?: Schema<Options> | (() => Promise<Schema<Options>>);
  when?: Filter | ((options: Options) => Filter);
  /** Updates the plugin's state from `context.event`. It runs first, also for a call that is then refused. */
  observe?(context: Context<Options>): MaybePromise<void>;
  /** Judges a call on `before-tool`. If it fails, a write becomes `ask`, and so does a read of `when.secrets`. */
  guard?(action: Action, context: Context<Options>): MaybePromise<Verdict | undefined>;
  /** Every standing block that applies now, and any `once` blocks to offer. Not called on `stop`. */
  blocks?(context: Context<Options>): MaybePromise<Block[]>;
  stop?(context: Context<Options>): MaybePromise<Objection | undefined>;
  /** Findings for `cuecard doctor`. It has thirty seconds. */
  check?(context: Context<Options>): MaybePromise<Diagnostic[]>;
  /** Its part of `cuecard status`. It has thirty seconds, and the state that it sets is thrown away. */
  reportStatus?(context: Context<Options>): MaybePromise<StatusReport>;
  /** `options` are given where cuecard notes what each command declares, so that an `effect` can depend on them. */
  commands?(options?: Options): Promise<Command<Options>[]>;
}

/** A plugin whose hooks and commands use all that cuecard gives them. `Plugin` describes each member. */
export interface FullPlugin<Options = unknown> extends Plugin<Options> {
  observe?(context: FullContext<Options>): MaybePromise<void>;
  guard?(action: Action, context: FullContext<Options>): MaybePromise<Verdict | undefined>;
  blocks?(context: FullContext<Options>): MaybePromise<Block[]>;
  stop?(context: FullContext<Options>): MaybePromise<Objection | undefined>;
  check?(context: FullContext<Options>): MaybePromise<Diagnostic[]>;
  reportStatus?(context: FullContext<Options>): MaybePromise<StatusReport>;
  commands?(options?: Options): Promise<FullCommand<Options>[]>;
}

/** Gives a plugin its types, and nothing else. */
export function definePlugin<Options>(plugin: FullPlugin<Options>): Plugin<Options> {
  return plugin;
}
