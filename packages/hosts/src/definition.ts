import type { Action, Effect, Environment, Host } from "@cuecard/core";
import type { Adapter } from "./adapter.ts";
import type { Installer } from "./installer.ts";

/** One event that a host hands to its hook. */
export interface HookRequest {
  /** The id of the host whose entry was run. */
  host: string;
  /** The host's JSON, parsed. */
  payload: unknown;
  /** The directory that the hook was started in. */
  cwd: string;
  env: Environment;
  /** When the hook was started, in milliseconds since the epoch. */
  startedAt: number;
}

/** What one of a host's tools does. Each name here is that of an argument in the tool's input. */
export interface ToolMapping {
  /** The arguments that name files which it reads. */
  reads?: string[];
  /** The arguments that name files which it writes. */
  writes?: string[];
  /** The argument that names the directory which it searches. Where a call has none, it searches the current one. */
  searches?: string;
  /** The argument that holds a shell command. */
  command?: string;
  /** The shell that runs that command. The default is bash, which `powershell-on-windows` is on any other system. */
  dialect?: "bash" | "powershell" | "powershell-on-windows";
  /** The argument that holds a patch in the `*** Begin Patch` format. */
  patch?: string;
  /** The argument that names the directory which the call runs in. */
  directory?: string;
  /** For a tool that names no path and runs no command. The default is `none`. */
  effect?: Effect;
  /** For a host that rewrites a path before it uses it: every path that one in `reads` or `writes` may become. */
  resolvePath?(path: string, cwd: string | undefined): string[];
  /** For an input that the keys above cannot describe. It takes their place. */
  toAction?(input: Record<string, unknown>): Partial<Action>;
  /** When the host is to run the hook. The default is `both`: before a call, and after it. */
  hooks?: "both" | "after" | "none";
}

/** Everything that cuecard knows of one host: a plain object, as a plugin is. */
export interface HostDefinition {
  apiVersion: 1;
  capabilities: Host;
  /**
   * The host's tools by name, which give both the installer's matcher and each call's action. A name that ends in `*`
   * stands for all that begin so. The first that fits counts, and a tool that none fits has an unknown effect.
   */
  tools: Record<string, ToolMapping>;
  /** The tags that the host wraps context in, which users' text must not be able to close. */
  wrapperTags?: string[];
  /** The project file in which the host lists its MCP servers, relative to the root. */
  mcpFile?: string;
  /** The absolute paths of the user's own files for hooks, which are guarded, and for MCP servers. */
  userFiles?(env: Environment): { hooks: string; mcp?: string };
  /** Set where commands run in a login shell, which may not keep the PATH that the hooks have. */
  hasLoginShell?: boolean;
  /** Set where the host runs the user's hooks to their end before it starts the project's. */
  runsUserHooksFirst?: boolean;
  /** What `doctor` says of it, besides the gaps that its capabilities show. */
  gaps?: string[];
  /** For a host that also runs another host's entries: whether this request really comes from it. */
  recognises?(request: HookRequest): boolean;
  /** Functions, so that an event loads no installer and only its own host's adapter. */
  adapter(): Promise<Adapter>;
  installer(): Promise<Installer>;
}

/** Gives a host definition its types, and nothing else. */
export function defineHost(definition: HostDefinition): HostDefinition {
  return definition;
}
