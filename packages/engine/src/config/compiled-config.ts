import type { Block, Command, Diagnostic, EventKind } from "@cuecard/core";
import type { Budget } from "@cuecard/core/internal";
import type { Anchor } from "./file-names.ts";

export const HOOK_NAMES = ["observe", "guard", "blocks", "stop", "check", "reportStatus", "commands"] as const;
export type HookName = (typeof HOOK_NAMES)[number];

export const DEFAULT_BUDGET: Budget = { percent: 15, maxTokens: 100_000, window: 200_000 };

/** A block written in config: its content is given, or is that of a file. */
export interface ConfigBlock {
  name: string;
  content?: string | undefined;
  /** Relative to the root. */
  file?: string | undefined;
  brief?: string | undefined;
  priority?: Block["priority"] | undefined;
  audience?: Exclude<Block["audience"], undefined> | undefined;
}

export interface CompiledBlock extends ConfigBlock {
  /** Set where a repository named the file, which must then lie in one of these directories. */
  confinedTo?: string[];
}

/** Which arguments of a tool hold the paths that it reads and writes, or its shell command. */
export interface ConfigTool {
  reads?: string | string[] | undefined;
  writes?: string | string[] | undefined;
  command?: string | undefined;
}

/** The value of cuecard.yaml. */
export interface Config {
  version?: 1;
  enabled?: boolean;
  resident?: boolean;
  /** Packages or files that define more hosts. */
  hosts?: string[];
  /** Tools that cuecard does not know, by name. A text is the argument that holds the path which the tool writes. */
  tools?: Record<string, string | ConfigTool>;
  budget?: { percent?: number; maxTokens?: number; window?: number };
  /** Listed means on. A value is the plugin's options; `null` or `true` is the defaults, `false` is off. */
  plugins?: Record<string, object | boolean | null>;
  blocks?: ConfigBlock[];
}

/** Where a plugin's code comes from. `given` ones are built in, or were passed as values. */
export interface PluginOrigin {
  /** As written in config. */
  specifier: string;
  kind: "given" | "package" | "file";
  /** The absolute path of its module. */
  path?: string;
  /** The absolute directory of its package. */
  directory?: string;
  version?: string;
}

/** What is known of a plugin without loading it. */
export interface PluginEntry extends PluginOrigin {
  name: string;
  description?: string;
  hooks: HookName[];
  /** The absolute paths of the other files that its module imports. */
  imports?: string[];
  events?: EventKind[];
  /** Its filter's globs, as the sources of regular expressions. */
  paths?: string[];
  /** The globs of the files whose reads it guards, in the same form. */
  secrets?: string[];
  options?: unknown;
  /** Set where the validated options are not plain JSON; `options` are then as written, and validated on loading. */
  revalidate?: true;
  /** Why it does not run. */
  failure?: Diagnostic;
}

/** What is known of a command without loading it. */
export type DeclaredCommand = Pick<Command, "path" | "access" | "effect" | "subcommandEffects" | "toolName">;

/** A host that the config adds. */
export interface HostEntry {
  /** As written in config. */
  specifier: string;
  /** The absolute path of its module. */
  path: string;
}

/** A config compiled to plain JSON, so that the usual event needs neither a YAML parser nor a schema. */
export interface CompiledConfig {
  enabled: boolean;
  budget: Budget;
  anchor: Anchor;
  /** The absolute paths of the config files, which need not all exist. */
  files: string[];
  blocks: CompiledBlock[];
  plugins: PluginEntry[];
  /** Guards that also run with the user's own options, since the project has changed those. */
  userGuards: PluginEntry[];
  /** Set to the mistake that keeps the config's guards from being known. */
  unknownGuards?: string;
  tools: Record<string, ConfigTool>;
  commands: DeclaredCommand[];
  hosts: HostEntry[];
  resident: boolean;
  /** What is wrong with the config and its plugins. */
  problems: Diagnostic[];
  /** The stamp of each file that it was made from. */
  watched: Record<string, string>;
  /** Changes whenever the rest does. */
  revision: string;
}

export const emptyConfig = (enabled: boolean): CompiledConfig => ({
  enabled,
  budget: DEFAULT_BUDGET,
  blocks: [],
  plugins: [],
  anchor: "project",
  files: [],
  userGuards: [],
  tools: {},
  commands: [],
  hosts: [],
  resident: enabled,
  problems: [],
  watched: {},
  revision: "",
});

/** A block's id, made from its name. */
export const idOfName = (name: string): string => name.trim().toLowerCase().replace(/\s+/g, "-");
